//! One search, from the node's call to its choice.
//!
//! An assist scans a volume, gives each candidate a [`Focus`], and then asks about them, best first.
//! A ray and the game's filter are spent only on those that it asks about.
//!
//! That filter may call back into the node, or free anything. So a search is taken out of its
//! runtime, which is not borrowed while it runs.

use boresight_core::targeting::{Bearing, Ranking};
use godot::prelude::*;

use super::candidate::{Candidate, Focus};
use super::overlap::MOST_COLLIDERS;
use super::query::Query;
use super::rules::{Rejection, TargetRules};
use super::scan::Scan;
use crate::physics::ray_caster::RayCaster;
use crate::runtime::problems::{Problem, Problems};
use crate::runtime::{Context, Run, Runtime};
use crate::scene::reads::Reads;

/// For how many seconds the debug lines of a search are shown.
pub const SHOWN_FOR: f64 = 1.5;

/// The runtime of a node that searches for targets.
pub trait Assist: Runtime {
    fn searcher(&mut self) -> &mut Searcher;
}

/// What an [`Assist`] keeps between searches.
#[derive(Default)]
pub struct Searcher {
    pub kept: Option<Box<Kept>>,
    /// Set while the game's filter or score may run, so that a call from there can't go round for ever.
    pub is_busy: bool,
}

/// All that one search leaves for the next, so that a steady frame allocates nothing.
#[derive(Default)]
pub struct Kept {
    pub scan: Scan,
    caster: RayCaster,
    /// The indices of some candidates, with their bearings, while they are ranked.
    ranked: Vec<(usize, Bearing)>,
    /// Each candidate's owner and index, in order. It is filled when sight first needs it.
    owners: Vec<(InstanceId, usize)>,
}

pub struct Search {
    pub query: Query,
    pub kept: Box<Kept>,
    /// They are told as it ends.
    pub problems: Problems,
}

/// Has the runtime `prepare` a query, and then calls `choose` with that and with whatever else
/// `prepare` gave. `None` if either gives up, if a search is under way, or if the node is freed.
pub fn search<R: Assist, P, T>(
    node: &Gd<R::Node>,
    prepare: impl FnOnce(&mut R, &mut Context<R::Node>) -> Option<(Query, P)>,
    choose: impl FnOnce(&mut Search, P) -> Option<T>,
) -> Option<T> {
    let (mut search, prepared) = node.run(|runtime, cx| {
        let (query, prepared) = (!runtime.searcher().is_busy).then(|| prepare(runtime, cx))??;
        runtime.searcher().is_busy = true;
        let kept = runtime.searcher().kept.take().unwrap_or_default();
        Some((
            Search {
                query,
                kept,
                problems: Problems::default(),
            },
            prepared,
        ))
    })?;
    let choice = choose(&mut search, prepared);
    if search.kept.scan.overlap.is_full() {
        search.problems.add(format!(
            "A search met {MOST_COLLIDERS} colliders, and looked at no more. Shorten its range, or \
             tick only the hurtboxes' layers in collision_mask."
        ));
    }
    node.run(|runtime, cx| {
        cx.report_call(search.problems);
        *runtime.searcher() = Searcher {
            kept: cx.is_in_tree().then_some(search.kept),
            is_busy: false,
        };
        choice
    })
}

/// Asks the game's filter about the target that `held` gives, and calls `on_refusal` with that if
/// the filter no longer keeps it.
pub fn ask_filter<R: Assist>(
    node: &Gd<R::Node>,
    held: impl FnOnce(&R, &Context<R::Node>) -> Option<(TargetRules, Gd<Node3D>)>,
    on_refusal: impl FnOnce(&mut R, &mut Context<R::Node>, InstanceId),
) -> Option<()> {
    let (rules, target) = node.run(|runtime, cx| {
        held(runtime, cx).filter(|_| !std::mem::replace(&mut runtime.searcher().is_busy, true))
    })?;
    let answer = rules.passes_filter(&target);
    node.try_run(|runtime, cx| {
        runtime.searcher().is_busy = false;
        if cx.checked(answer) != Some(true) {
            on_refusal(runtime, cx, target.instance_id_unchecked());
        }
    })
}

impl Search {
    pub fn candidates(&self) -> &[Candidate] {
        &self.kept.scan.candidates
    }

    /// Reads where each candidate is now, and gives it its `focus`, if it is in the assist's reach.
    pub fn measure(&mut self, focus: impl Fn(&Candidate, &Query) -> Option<Focus>) {
        let mut reads = Reads::at(self.query.now);
        for candidate in &mut self.kept.scan.candidates {
            candidate.read(&self.query, &mut reads);
            candidate.focus = focus(candidate, &self.query);
        }
        self.kept.owners.clear();
    }

    /// The index of the best target `among` the candidates, for the fewest rays and calls of the filter.
    pub fn best(&mut self, ranking: Ranking, among: impl Fn(&Candidate) -> bool) -> Option<usize> {
        self.first(ranking, among, Self::accepts)
    }

    /// The index of the first candidate, in the order of `ranking`, that `passes`.
    pub fn first(
        &mut self,
        ranking: Ranking,
        among: impl Fn(&Candidate) -> bool,
        mut passes: impl FnMut(&mut Self, usize) -> bool,
    ) -> Option<usize> {
        let mut ranked = std::mem::take(&mut self.kept.ranked);
        ranked.clear();
        ranked.extend(
            self.candidates()
                .iter()
                .enumerate()
                .filter_map(|(index, it)| {
                    Some((
                        index,
                        it.focus
                            .filter(|focus| focus.is_within_angle && among(it))?
                            .bearing,
                    ))
                }),
        );
        // The filter may free one target while it is asked about another.
        let best = loop {
            match ranking.best(&mut ranked, |index| passes(self, index)) {
                Some(index) if self.candidates()[index].node().is_err() => {}
                best => break best,
            }
        };
        self.kept.ranked = ranked;
        best
    }

    /// The index of every target, best first. It judges every candidate.
    pub fn all(&mut self, ranking: Ranking) -> Vec<usize> {
        let mut passed: Vec<_> = (0..self.candidates().len()).collect();
        // The filter may free one target while it is asked about another.
        for _ in 0..2 {
            passed.retain(|&index| self.accepts(index));
        }
        let focuses = passed
            .iter()
            .filter_map(|&index| self.candidates()[index].focus);
        let bearings: Vec<_> = focuses.map(|it| it.bearing).collect();
        ranking
            .order(&bearings)
            .into_iter()
            .map(|at| passed[at])
            .collect()
    }

    /// Whether a candidate is still there, and passes the rules, the line of sight and the game's filter.
    pub fn accepts(&mut self, index: usize) -> bool {
        let verdict = self.candidates()[index].verdict.unwrap_or_else(|| {
            self.candidates()[index].admit(&self.query)?;
            match self.query.filters_first {
                true => self
                    .check_filter(index)
                    .and_then(|()| self.check_sight(index)),
                false => self
                    .check_sight(index)
                    .and_then(|()| self.check_filter(index)),
            }
        });
        let candidate = &mut self.kept.scan.candidates[index];
        candidate.verdict = Some(verdict);
        verdict.is_ok() && candidate.node().is_ok()
    }

    /// Whether a candidate passes the rules and the line of sight. It runs none of the game's code.
    pub fn shows(&mut self, index: usize) -> bool {
        self.candidates()[index]
            .admit(&self.query)
            .and_then(|()| self.check_sight(index))
            .is_ok()
    }

    /// The candidates that have been judged, each with its bearing, but for those that go unmentioned.
    pub fn verdicts(&self) -> impl Iterator<Item = (&Candidate, Bearing, Result<(), Rejection>)> {
        let judged = self
            .candidates()
            .iter()
            .filter_map(|it| Some((it, it.focus?.bearing, it.verdict?)));
        judged.filter(|(.., verdict)| *verdict != Err(Rejection::Ignored))
    }

    fn check_filter(&mut self, index: usize) -> Result<(), Rejection> {
        if self.query.rules.filter.is_none() {
            return Ok(());
        }
        let candidate = &mut self.kept.scan.candidates[index];
        let answer = self
            .query
            .rules
            .passes_filter(candidate.node().map_err(|_| Rejection::Ignored)?);
        candidate.was_filtered = !answer.unwrap_or_else(|problem: Problem| {
            self.problems = problem.into();
            false
        });
        if candidate.was_filtered {
            Err(Rejection::Filtered)
        } else {
            Ok(())
        }
    }

    /// Where physics can't be queried, the last rays still stand.
    fn check_sight(&mut self, index: usize) -> Result<(), Rejection> {
        let (
            query,
            Kept {
                scan,
                caster,
                owners,
                ..
            },
        ) = (&self.query, &mut *self.kept);
        if query.space.is_some() {
            let is_target = |owner: InstanceId| {
                if owners.is_empty() {
                    owners.extend(scan.candidates.iter().map(|it| it.owner).zip(0..));
                    owners.sort_unstable();
                }
                let first = owners.partition_point(|it| it.0 < owner);
                let mut parts = owners[first..].iter().take_while(|it| it.0 == owner);
                parts.any(|it| scan.candidates[it.1].admit(query).is_ok())
            };
            let is_seen = scan.candidates[index].is_in_sight(query, caster, is_target);
            scan.candidates[index].is_hidden = !is_seen;
        }
        let is_hidden = query.viewpoint.is_some() && scan.candidates[index].is_hidden;
        if is_hidden {
            Err(Rejection::Hidden)
        } else {
            Ok(())
        }
    }
}
