//! A bad network between one client and the host, on loopback.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Each way.
const DELAY: Duration = Duration::from_millis(100);
const LOSS: f32 = 0.05;

/// It runs until it is dropped.
pub struct Relay {
    /// For the client to join.
    pub port: u16,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Relay {
    pub fn to(host_port: u16, seed: u64) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_read_timeout(Some(Duration::from_millis(2)))?;
        let (port, stop) = (
            socket.local_addr()?.port(),
            Arc::new(AtomicBool::new(false)),
        );
        let stopped = stop.clone();
        let host = SocketAddr::from((Ipv4Addr::LOCALHOST, host_port));
        let thread = Some(std::thread::spawn(move || {
            forward(&socket, host, seed, &stopped)
        }));
        Ok(Self { port, stop, thread })
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}

fn forward(socket: &UdpSocket, host: SocketAddr, seed: u64, stop: &AtomicBool) {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut client, mut queue, mut buffer) = (None, VecDeque::new(), [0; 4096]);
    while !stop.load(Ordering::Relaxed) {
        if let Ok((length, sender)) = socket.recv_from(&mut buffer) {
            if sender != host {
                client = Some(sender);
            }
            let receiver = if sender == host { client } else { Some(host) };
            let packet = receiver.map(|to| (Instant::now() + DELAY, to, buffer[..length].to_vec()));
            queue.extend(packet.filter(|_| random.f32() >= LOSS));
        }
        while let Some((_, receiver, bytes)) =
            queue.pop_front_if(|(due, ..)| *due <= Instant::now())
        {
            // A packet that can't be sent is one more that is lost.
            let _ = socket.send_to(&bytes, receiver);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packets_are_delayed_and_some_are_lost() {
        let bind = || UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let (host, client) = (bind(), bind());
        host.set_read_timeout(Some(Duration::from_secs(2))).unwrap();
        let relay = Relay::to(host.local_addr().unwrap().port(), 1).unwrap();
        let start = Instant::now();
        for number in 0..100_u8 {
            client
                .send_to(&[number], (Ipv4Addr::LOCALHOST, relay.port))
                .unwrap();
        }
        let arrivals: Vec<_> =
            std::iter::from_fn(|| host.recv(&mut [0]).ok().map(|_| start.elapsed())).collect();
        assert!(
            (85..100).contains(&arrivals.len()),
            "{} arrived",
            arrivals.len()
        );
        assert!(arrivals[0] >= DELAY);
    }
}
