//! A state of the universe, as the recipe that makes it: a beginning, changes, and a generation.

use std::{cell::Cell, iter, rc::Rc};

use toruslife::{
    Start,
    engine::Change,
    model::{Rule, Universe},
};

pub struct Beginning {
    pub start: Start,
    /// What the user calls it.
    pub name: String,
    pub rule: Rule,
    pub universe: Universe,
}

/// A beginning or a change, with all that came before it. Moments share their common past.
struct Event {
    /// The event before. A beginning has one only if it took over the cells of another run.
    earlier: Option<Rc<Event>>,
    beginning: Rc<Beginning>,
    /// `None` for a beginning.
    change: Option<Change>,
    generation: u128,
    /// The changes since the beginning.
    depth: usize,
    /// The rule from here on.
    rule: Rule,
    saved: Cell<bool>,
}

impl Drop for Event {
    /// Drops the chain in a loop, because recursion over very many edits would overflow the stack.
    fn drop(&mut self) {
        let mut earlier = self.earlier.take();
        while let Some(mut event) = earlier.and_then(Rc::into_inner) {
            earlier = event.earlier.take();
        }
    }
}

#[derive(Clone)]
pub struct Moment {
    /// The end of the chain of events. After a step back in time, it may be later than `generation`.
    last_event: Rc<Event>,
    generation: u128,
}

impl PartialEq for Moment {
    fn eq(&self, other: &Self) -> bool {
        self.generation == other.generation && Rc::ptr_eq(self.latest(), other.latest())
    }
}

/// The way from one moment towards another.
pub enum Next {
    /// Step up to this moment's generation, and make its [change](Moment::change).
    Change(Moment),
    /// Nothing but generations lies between them.
    Step,
}

impl Moment {
    pub fn first(beginning: Beginning) -> Self {
        Self::beginning_after(None, beginning)
    }

    /// A beginning that holds this moment's cells, and so its unsaved edits.
    pub fn carried_over(&self, beginning: Beginning) -> Self {
        Self::beginning_after(Some(self.latest().clone()), beginning)
    }

    fn beginning_after(earlier: Option<Rc<Event>>, beginning: Beginning) -> Self {
        let (generation, rule, beginning) = (beginning.start.generation(), beginning.rule, Rc::new(beginning));
        let event = Event { earlier, beginning, change: None, generation, depth: 0, rule, saved: false.into() };
        Self { last_event: Rc::new(event), generation }
    }

    /// The moment just after a change. Events that were yet to come no longer will.
    pub fn after(&self, change: Change) -> Self {
        let (latest, generation) = (self.latest(), self.generation);
        let event = Event {
            earlier: Some(latest.clone()),
            beginning: latest.beginning.clone(),
            generation,
            depth: latest.depth + 1,
            rule: if let Change::Rule(rule) = change { rule } else { latest.rule },
            change: Some(change),
            saved: false.into(),
        };
        Self { last_event: Rc::new(event), generation }
    }

    /// The same events at another generation, which is no earlier than the beginning's.
    pub fn at(&self, generation: u128) -> Self {
        Self { last_event: self.last_event.clone(), generation: generation.max(self.first_generation()) }
    }

    /// The start, with the edits that were made before it was run and with nothing to come.
    pub fn edited_start(&self) -> Self {
        let start = self.at(0);
        Self { last_event: start.latest().clone(), ..start }
    }

    /// The beginning, before any change.
    pub fn unedited_start(&self) -> Self {
        let last_event =
            events(&self.last_event).find(|event| event.change.is_none()).unwrap_or(&self.last_event).clone();
        Self { last_event, generation: self.first_generation() }
    }

    pub fn generation(&self) -> u128 {
        self.generation
    }

    pub fn first_generation(&self) -> u128 {
        self.beginning().start.generation()
    }

    pub fn beginning(&self) -> &Rc<Beginning> {
        &self.last_event.beginning
    }

    pub fn universe(&self) -> Universe {
        self.beginning().universe
    }

    pub fn rule(&self) -> Rule {
        self.latest().rule
    }

    /// The latest change, if there has been one.
    pub fn change(&self) -> Option<&Change> {
        self.latest().change.as_ref()
    }

    /// How many changes there have been since the beginning.
    pub fn changes(&self) -> usize {
        self.latest().depth
    }

    /// What to do next, if this moment leads to `goal`.
    pub fn next_towards(&self, goal: &Self) -> Option<Next> {
        let (here, mut next) = (self.latest(), None);
        let mut events = events(goal.latest());
        let met = events.find(|&event| {
            next = if event.depth > here.depth { Some(event) } else { next };
            event.depth <= here.depth
        })?;
        let until = next.map_or(goal.generation, |event| event.generation);
        (Rc::ptr_eq(met, here) && self.generation <= until).then(|| {
            next.map_or(Next::Step, |event| Next::Change(Self { last_event: event.clone(), generation: until }))
        })
    }

    pub fn leads_to(&self, goal: &Self) -> bool {
        self.next_towards(goal).is_some()
    }

    /// Whether cells have been edited since the beginning.
    pub fn is_edited(&self) -> bool {
        events(self.latest()).take_while(|event| event.change.is_some()).any(is_edit)
    }

    pub fn has_unsaved_edits(&self) -> bool {
        events(&self.last_event).find(|event| is_edit(event)).is_some_and(|event| !event.saved.get())
    }

    pub fn mark_saved(&self) {
        events(self.latest()).for_each(|event| event.saved.set(true));
    }

    fn latest(&self) -> &Rc<Event> {
        events(&self.last_event).find(|event| event.generation <= self.generation).unwrap_or(&self.last_event)
    }
}

fn events(last: &Rc<Event>) -> impl Iterator<Item = &Rc<Event>> {
    iter::successors(Some(last), |event| event.earlier.as_ref())
}

fn is_edit(event: &Rc<Event>) -> bool {
    !matches!(event.change, None | Some(Change::Rule(_)))
}
