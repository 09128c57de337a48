/// A state's history, kept so that a frame's step can be redone.
///
/// An engine may run a modifier several times in one frame. Every run starts from the state that
/// the last frame left, with all of this frame's time so far. So the state eases once, and only
/// the last run leaves a trace.
///
/// ```
/// # use boresight_core::Timeline;
/// let mut clock = Timeline::<f32>::default();
/// for dt in [0.25, 0.0] {
///     let (before, dt) = clock.begin(7, dt);
///     clock.finish(before + dt);
/// }
/// assert_eq!(*clock.state(), 0.25);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Timeline<S> {
    before: S,
    now: S,
    frame: Option<u64>,
    elapsed: f32,
}

impl<S: Clone> Timeline<S> {
    /// A longer step counts as this long, which is ample for everything to settle.
    const LONGEST_STEP: f32 = 60.0;

    /// Starts a run in `frame`, `dt` seconds after the last run. Returns the state to step from
    /// and the time to step by. A `dt` that is negative or NaN counts as zero.
    pub fn begin(&mut self, frame: u64, dt: f32) -> (S, f32) {
        if self.frame != Some(frame) {
            // A frame in which no time passed leaves no trace.
            if self.elapsed > 0.0 {
                self.before = self.now.clone();
            }
            self.frame = Some(frame);
            self.elapsed = 0.0;
        }
        self.elapsed = (self.elapsed + dt.max(0.0)).min(Self::LONGEST_STEP);
        (self.before.clone(), self.elapsed)
    }

    /// Ends a run with its result.
    pub fn finish(&mut self, state: S) {
        self.now = state;
    }

    /// The result of the latest run.
    pub fn state(&self) -> &S {
        &self.now
    }

    /// Replaces all history with `state`.
    pub fn restart(&mut self, state: S) {
        self.before = state.clone();
        self.now = state;
        self.elapsed = 0.0;
    }

    /// Notes an event in the state that the next run, in `frame`, will start from.
    pub fn amend(&mut self, frame: u64, change: impl Fn(&mut S)) {
        self.begin(frame, 0.0);
        change(&mut self.before);
        change(&mut self.now);
    }
}
