//! The parts that run a behavior, and what each is told.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Table, Value};
use serde::{Deserialize, Serialize};
use sunder_content::{Kind, Node, suggest};
use sunder_core::rng::mix;
use sunder_sim::{BodyId, DT, Handle, PartId, Role, Sim, What};

use super::answers::fingerprint;
use super::ledger::{Ledger, StoredLedger};
use super::site::Callable;
use super::{Host, SubscriptionId, format1};
use crate::bind::Give;
use crate::fault::Fault;
use crate::loan;
use crate::vm::Vm;
use crate::vm::heap::{Reader, Stored, Writer};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum News {
    Tick,
    Disabled,
    Severed,
    Destroyed,
}

/// In the order of [`News`].
const CALLBACKS: [&str; 4] = ["tick", "disabled", "severed", "destroyed"];

type Callbacks = [Option<Callable>; CALLBACKS.len()];

struct Instance {
    part: PartId,
    /// The body that the part was in when it was last told anything.
    body: Cell<BodyId>,
    script: Callable,
    params: Arc<Node>,
    /// The table that outlasts reloads and loads.
    state: Option<Table>,
    callbacks: Callbacks,
    /// What it has been told, each once. Any of it ends its ticks.
    heard: RefCell<Vec<News>>,
    ledger: Ledger,
}

/// What an instance takes over from the one before a reload or a load.
struct Past<'a> {
    vm: &'a Vm,
    body: BodyId,
    state: Option<Table>,
    heard: Vec<News>,
    ledger: &'a Ledger,
}

impl Instance {
    fn past(&self) -> Past<'_> {
        let (state, heard) = (self.state.clone(), self.heard.take());
        Past { vm: &self.script.vm, body: self.body.get(), state, heard, ledger: &self.ledger }
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredInstance {
    part: PartId,
    body: BodyId,
    state: Stored,
    heard: Vec<News>,
    ledger: StoredLedger,
}

#[derive(Default)]
pub struct Behaviors {
    instances: BTreeMap<PartId, Rc<Instance>>,
    by_body: BTreeMap<BodyId, BTreeSet<PartId>>,
    /// Parts that a script removed, for which there is no event.
    despawned: Vec<PartId>,
}

impl Behaviors {
    fn file(&mut self, instance: &Rc<Instance>) {
        self.by_body.entry(instance.body.get()).or_default().insert(instance.part);
        self.instances.insert(instance.part, instance.clone());
    }

    fn remove(&mut self, part: PartId) -> Option<Rc<Instance>> {
        let instance = self.instances.remove(&part)?;
        let parts = self.by_body.get_mut(&instance.body.get())?;
        parts.remove(&part);
        if parts.is_empty() {
            self.by_body.remove(&instance.body.get());
        }
        Some(instance)
    }

    fn of_body(&self, body: BodyId) -> Vec<PartId> {
        self.by_body.get(&body).into_iter().flatten().copied().collect()
    }
}

/// The live parts of a body that name a behavior. Debris does nothing.
fn actors(sim: &Sim, body: BodyId) -> impl Iterator<Item = PartId> {
    sim.parts_of(body).filter(|&id| {
        sim.part(id).is_some_and(|part| part.kind().behavior.is_some() && part.role() == Role::Whole) && sim.alive(id)
    })
}

impl Host {
    pub(super) fn tell_behaviors(&self, what: &What) {
        let of_body = |body| self.behaviors.borrow().of_body(body);
        let start = |part| {
            if self.instance(part).is_none() {
                self.set_up(part, None);
            }
        };
        match what {
            What::Spawn(event) => {
                loan::read(|sim| actors(sim, event.body).collect::<Vec<_>>()).into_iter().for_each(start)
            }
            What::Weld(event) => start(event.part),
            What::Tick(_) => self.tick_behaviors(),
            What::Collapse(event) => of_body(event.body).into_iter().for_each(|part| self.tell(part, News::Disabled)),
            What::Sever(event) => of_body(event.body).into_iter().for_each(|part| self.follow(part)),
            What::Break(event) => self.review(event.part),
            What::Destroyed(event) => of_body(event.body).into_iter().for_each(|part| self.review(part)),
            _ => {}
        }
    }

    /// Notes a part that a script has removed.
    pub(crate) fn note_despawned(&self, part: PartId) {
        let mut behaviors = self.behaviors.borrow_mut();
        if behaviors.instances.contains_key(&part) {
            behaviors.despawned.push(part);
        }
    }

    /// Tells those parts, while their last values can still be read.
    pub(super) fn bury_despawned(&self) {
        loop {
            let parts = std::mem::take(&mut self.behaviors.borrow_mut().despawned);
            if parts.is_empty() {
                return;
            }
            parts.into_iter().for_each(|part| self.review(part));
        }
    }

    /// After a reload, starts each live part whose script or parameters are new.
    pub(super) fn refresh_behaviors(&self) {
        let mut parts: BTreeSet<_> = loan::read(|sim| sim.bodies().flat_map(|(id, _)| actors(sim, id)).collect());
        parts.extend(self.behaviors.borrow().instances.keys());
        for part in parts.into_iter().filter(|&part| loan::read(|sim| sim.alive(part))) {
            let (old, new) = (self.instance(part), self.behavior_of(part));
            if let (Some(old), Some((script, params, _))) = (&old, &new)
                && old.script.function.to_pointer() == script.function.to_pointer()
                && old.params.to_json() == params.to_json()
            {
                continue;
            }
            self.behaviors.borrow_mut().remove(part);
            self.set_up(part, old.as_deref().map(Instance::past));
            let new = self.instance(part);
            old.inspect(|old| self.cancel_superseded(&old.ledger, new.as_ref().map(|new| &new.ledger)));
        }
    }

    fn instance(&self, part: PartId) -> Option<Rc<Instance>> {
        self.behaviors.borrow().instances.get(&part).cloned()
    }

    fn behavior_of(&self, id: PartId) -> Option<(Callable, Arc<Node>, BodyId)> {
        loan::read(|sim| {
            let part = sim.part(id).filter(|_| sim.alive(id))?;
            let (behavior, params) = part.kind().behavior.as_ref()?;
            Some((self.function_of(Kind::Behavior, &behavior.id)?, params.clone(), part.body()))
        })
    }

    fn set_up(&self, part: PartId, old: Option<Past>) {
        let Some((script, params, body)) = self.behavior_of(part) else { return };
        let heard = old.as_ref().map(|old| old.heard.clone()).unwrap_or_default();
        let mut state = old.as_ref().filter(|old| old.vm.id == script.vm.id).and_then(|old| old.state.clone());
        let input = fingerprint("", &[Some(Node::clone(&params))]);
        let (callbacks, mut ledger) = self.pass(&script.vm, (None, input), old.as_ref().map(|old| old.ledger), || {
            let start = |vm: &Vm, function: &mlua::Function| {
                let own = state.take().map_or_else(|| vm.lua.create_table(), Ok)?;
                self.callbacks(vm, function.call((part.give(vm)?, vm.value(&params.value)?, &*state.insert(own)))?)
            };
            let callbacks = self.attempt(&script, start)?;
            heard.iter().for_each(|&news| self.call(&callbacks, news));
            Some(callbacks)
        });
        ledger.has_failed = callbacks.is_none();
        let callbacks = callbacks.unwrap_or_default();
        for (callback, number) in callbacks.iter().zip(0..).filter_map(|(own, number)| Some((own.as_ref()?, number))) {
            let name = mix(Handle::from(part).to_bits(), number);
            script.vm.permanents.add_root("callback", name, Value::Function(callback.function.clone()));
        }
        self.note_permanents();
        self.cancel_all(&ledger.replaced);
        let body = Cell::new(old.map_or(body, |old| old.body));
        let instance = Instance { part, body, script, params, state, callbacks, heard: heard.into(), ledger };
        self.behaviors.borrow_mut().file(&Rc::new(instance));
    }

    fn instances_of(&self, vm: &Vm) -> Vec<Rc<Instance>> {
        self.behaviors.borrow().instances.values().filter(|one| one.script.vm.id == vm.id).cloned().collect()
    }

    pub(super) fn states_of(&self, vm: &Vm) -> Vec<Table> {
        self.instances_of(vm).iter().filter_map(|instance| instance.state.clone()).collect()
    }

    pub(super) fn subscriptions_of_behaviors(&self) -> Vec<SubscriptionId> {
        self.behaviors.borrow().instances.values().flat_map(|one| &one.ledger.subscriptions).copied().collect()
    }

    pub(super) fn store_behaviors(&self, vm: &Vm, writer: &mut Writer) -> Result<Vec<StoredInstance>, Fault> {
        let to_stored = |instance: &Rc<Instance>| {
            let Instance { part, body, state, heard, ledger, script: _, params: _, callbacks: _ } = &**instance;
            let state = writer.write(&state.clone().map_or(Value::Nil, Value::Table), "(a behavior's state)")?;
            let (body, heard) = (body.get(), heard.borrow().clone());
            Ok(StoredInstance { part: *part, body, state, heard, ledger: ledger.to_stored() })
        };
        self.instances_of(vm).iter().map(to_stored).collect()
    }

    /// Tells whether its set-up did not fail.
    pub(super) fn resume_behavior(&self, vm: &Vm, reader: &Reader, stored: &StoredInstance, is_format_1: bool) -> bool {
        let StoredInstance { part, body, state, heard, ledger } = stored;
        let state = reader.read(*state).ok().and_then(|state| state.as_table().cloned());
        let heard = heard.iter().copied().take(CALLBACKS.len()).collect();
        let upgraded = is_format_1.then(|| format1::upgrade(ledger, None));
        let ledger = upgraded.as_ref().unwrap_or(ledger).restore(vm, self.subscriptions.borrow().last.0);
        if self.instance(*part).is_none() {
            self.begin_load();
            self.set_up(*part, Some(Past { vm, body: *body, state, heard, ledger: &ledger }));
        }
        self.instance(*part).is_none_or(|instance| !instance.ledger.has_failed)
    }

    fn callbacks(&self, vm: &Vm, returned: Value) -> Result<Callbacks, Fault> {
        let known = || format!("the callbacks are {}", CALLBACKS.join(", "));
        let mut callbacks = Callbacks::default();
        let table = match returned {
            Value::Nil => return Ok(callbacks),
            Value::Table(table) => table,
            other => return Err(Fault::new(format!("a behavior returns {}, not a table", other.type_name()), known())),
        };
        for entry in table.pairs::<String, Value>() {
            let (name, value) = entry?;
            match (CALLBACKS.iter().position(|own| *own == name), value) {
                (Some(at), Value::Function(function)) => callbacks[at] = Some(self.callable(vm, &name, function)),
                (Some(_), _) => return Err(Fault::new(format!("a behavior's `{name}` is not a function"), known())),
                (None, _) => {
                    let help = suggest(&name, CALLBACKS).unwrap_or_else(known);
                    return Err(Fault::new(format!("a behavior has no callback `{name}`"), help));
                }
            }
        }
        Ok(callbacks)
    }

    fn call(&self, callbacks: &Callbacks, news: News) {
        if let Some(callback) = &callbacks[news as usize] {
            self.attempt(callback, |_, function| Ok(function.call::<()>((news == News::Tick).then_some(DT))?));
        }
    }

    fn tell(&self, part: PartId, news: News) {
        if let Some(instance) = self.instance(part).filter(|instance| !instance.heard.borrow().contains(&news)) {
            instance.heard.borrow_mut().push(news);
            self.call(&instance.callbacks, news);
        }
    }

    /// Tells a part that has left its body.
    fn follow(&self, part: PartId) {
        let Some((instance, body)) = self.instance(part).zip(loan::read(|sim| Some(sim.part(part)?.body()))) else {
            return;
        };
        if instance.body.get() != body {
            self.behaviors.borrow_mut().remove(part);
            instance.body.set(body);
            self.behaviors.borrow_mut().file(&instance);
            self.tell(part, News::Severed);
        }
    }

    /// Tells a part that has died or left its body.
    fn review(&self, part: PartId) {
        if loan::read(|sim| sim.alive(part)) {
            return self.follow(part);
        }
        self.tell(part, News::Destroyed);
        self.behaviors.borrow_mut().remove(part);
    }

    fn tick_behaviors(&self) {
        let instances: Vec<_> = self.behaviors.borrow().instances.values().cloned().collect();
        for instance in instances {
            // `tick` comes before the events that tell of this tick's losses, so the world is asked instead.
            let works = loan::read(|sim| {
                let body = sim.part(instance.part)?.body();
                Some(sim.alive(instance.part) && body == instance.body.get() && !sim.is_collapsing(body))
            });
            match works {
                Some(true) if instance.heard.borrow().is_empty() => self.call(&instance.callbacks, News::Tick),
                Some(_) => {}
                None => self.review(instance.part),
            }
        }
    }
}
