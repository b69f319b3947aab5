//! Handles, and the slots they point into. A handle never comes to mean another thing.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sunder_content::{Decode, Decoder, Diagnostic, Node, Type, Value};

use crate::save::{Packer, Restored, Storable, Unpacker, require};

const KIND_SHIFT: u32 = 29;

pub(crate) trait Id: Copy {
    fn new(index: u32, generation: NonZeroU32) -> Self;
    fn split(self) -> (u32, NonZeroU32);
}

macro_rules! handles {
    ($($id:ident $variant:ident $name:literal $tag:literal,)+) => {
        $(
            #[doc = concat!("Names one ", $name, ".")]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $id {
                pub(crate) index: u32,
                generation: NonZeroU32,
            }

            impl Id for $id {
                fn new(index: u32, generation: NonZeroU32) -> Self {
                    Self { index, generation }
                }

                fn split(self) -> (u32, NonZeroU32) {
                    (self.index, self.generation)
                }
            }

            impl From<$id> for Handle {
                fn from(id: $id) -> Handle {
                    Handle::$variant(id)
                }
            }

            impl Serialize for $id {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    Handle::from(*self).serialize(serializer)
                }
            }

            impl<'de> Deserialize<'de> for $id {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    match Handle::deserialize(deserializer)? {
                        Handle::$variant(id) => Ok(id),
                        other => Err(de::Error::custom(format!("{other} is not a {}", $name))),
                    }
                }
            }

            impl Decode for $id {
                fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
                    match Handle::of(node) {
                        Some(Handle::$variant(id)) => Some(id),
                        _ => cx.expected(node, concat!("a ", $name)),
                    }
                }

                fn schema() -> Type {
                    Type::Handle(stringify!($variant))
                }
            }
        )+

        /// A handle of any kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Handle {
            $(#[doc = concat!("A ", $name, ".")] $variant($id),)+
        }

        impl Handle {
            /// The kind, as a modder reads it.
            pub fn kind(self) -> &'static str {
                match self { $(Handle::$variant(_) => $name,)+ }
            }

            /// Kind, index and generation in one word that is never 0. Tag 7 (bits 29 to 31) is free for a script host.
            pub fn to_bits(self) -> u64 {
                let (tag, (index, generation)): (u32, _) = match self { $(Handle::$variant(id) => ($tag, id.split()),)+ };
                u64::from(generation.get()) << 32 | u64::from(tag << KIND_SHIFT | index)
            }

            /// The inverse of [`Handle::to_bits`].
            pub fn from_bits(bits: u64) -> Option<Handle> {
                let generation = NonZeroU32::new((bits >> 32) as u32)?;
                let index = bits as u32 & ((1 << KIND_SHIFT) - 1);
                match bits as u32 >> KIND_SHIFT {
                    $($tag => Some(Handle::$variant($id::new(index, generation))),)+
                    _ => None,
                }
            }
        }

        impl fmt::Display for Handle {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                let (index, generation) = match *self { $(Handle::$variant(id) => id.split(),)+ };
                write!(f, "{}#{index}.{generation}", self.kind())
            }
        }
    };
}

handles! {
    BodyId Body "body" 0,
    PartId Part "part" 1,
    JointId Joint "joint" 2,
    BondId Bond "bond" 3,
    ZoneId Zone "zone" 4,
    RoundId Round "round" 5,
}

impl Handle {
    fn of(node: &Node) -> Option<Handle> {
        match node.value {
            Value::Handle(bits) => Handle::from_bits(bits),
            _ => None,
        }
    }

    /// The error for a call that needs this handle alive.
    pub fn dead(self) -> Diagnostic {
        Diagnostic::error(format!("{self} is dead")).help(format!("check the {}'s `alive` first", self.kind()))
    }
}

/// A stored handle is its bits.
impl Serialize for Handle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.to_bits())
    }
}

impl<'de> Deserialize<'de> for Handle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::from_bits(u64::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("a handle is not one"))
    }
}

impl Decode for Handle {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        Handle::of(node).or_else(|| cx.expected(node, "a handle"))
    }

    fn schema() -> Type {
        let kinds = [BodyId::schema, PartId::schema, JointId::schema, BondId::schema, ZoneId::schema, RoundId::schema];
        Type::Union(kinds.iter().map(|schema| schema()).collect())
    }
}

/// What can be hit, pushed or joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Target {
    /// A whole body.
    Body(BodyId),
    /// One part.
    Part(PartId),
}

impl From<BodyId> for Target {
    fn from(id: BodyId) -> Target {
        Target::Body(id)
    }
}

impl From<PartId> for Target {
    fn from(id: PartId) -> Target {
        Target::Part(id)
    }
}

impl From<Target> for Handle {
    fn from(target: Target) -> Handle {
        match target {
            Target::Body(id) => id.into(),
            Target::Part(id) => id.into(),
        }
    }
}

impl Decode for Target {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        match Handle::of(node) {
            Some(Handle::Body(id)) => Some(id.into()),
            Some(Handle::Part(id)) => Some(id.into()),
            _ => cx.expected(node, "a body or a part"),
        }
    }

    fn schema() -> Type {
        Type::Union(vec![BodyId::schema(), PartId::schema()])
    }
}

/// Rows by handle. Slots are reused in a fixed order, so iteration is the same in every run.
pub(crate) struct Slots<I, T> {
    slots: Vec<(NonZeroU32, Option<T>)>,
    free: Vec<u32>,
    id: PhantomData<I>,
}

impl<I, T> Default for Slots<I, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), id: PhantomData }
    }
}

impl<I: Id, T> Slots<I, T> {
    /// The handle that the next `insert` will give.
    pub fn next_id(&self) -> I {
        match self.free.last() {
            Some(&index) => self.id_at(index),
            None => I::new(self.slots.len() as u32, NonZeroU32::MIN),
        }
    }

    pub fn insert(&mut self, row: T) -> I {
        let id = self.next_id();
        match self.free.pop() {
            Some(index) => self.slots[index as usize].1 = Some(row),
            None => self.slots.push((NonZeroU32::MIN, Some(row))),
        }
        id
    }

    pub fn remove(&mut self, id: I) -> Option<T> {
        self.get(id)?;
        let index = id.split().0;
        let slot = &mut self.slots[index as usize];
        // A slot whose generations have run out is never used again.
        if let Some(next) = slot.0.checked_add(1) {
            slot.0 = next;
            self.free.push(index);
        }
        slot.1.take()
    }

    pub fn get(&self, id: I) -> Option<&T> {
        let (index, generation) = id.split();
        self.slots.get(index as usize).filter(|slot| slot.0 == generation)?.1.as_ref()
    }

    pub fn get_mut(&mut self, id: I) -> Option<&mut T> {
        let (index, generation) = id.split();
        self.slots.get_mut(index as usize).filter(|slot| slot.0 == generation)?.1.as_mut()
    }

    /// The handle of whatever is in slot `index` now.
    pub fn id_at(&self, index: u32) -> I {
        I::new(index, self.slots[index as usize].0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        let rows = self.slots.iter().zip(0..);
        rows.filter_map(|((generation, row), index)| Some((I::new(index, *generation), row.as_ref()?)))
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }
}

impl<I: Id, T> Index<I> for Slots<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        self.get(id).expect("the simulation keeps no handle past its row")
    }
}

impl<I: Id, T> IndexMut<I> for Slots<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        self.get_mut(id).expect("the simulation keeps no handle past its row")
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSlots<T> {
    /// The generation and the row of each slot that has one, with its index.
    rows: Vec<(u32, NonZeroU32, T)>,
    /// The index and the generation of each free slot. The last is used first.
    free: Vec<(u32, NonZeroU32)>,
    /// Slots whose generations have run out.
    retired: u16,
}

impl<I: Id, T: Storable> Storable for Slots<I, T> {
    type Stored = StoredSlots<T::Stored>;

    fn to_stored(&self, cx: &mut Packer) -> Self::Stored {
        let rows: Vec<_> = self.iter().map(|(id, row)| (id.split().0, id.split().1, row.to_stored(cx))).collect();
        let free = self.free.iter().map(|&index| (index, self.slots[index as usize].0)).collect();
        StoredSlots { retired: (self.len() - rows.len()) as u16, rows, free }
    }

    fn restore(StoredSlots { rows, free, retired }: Self::Stored, cx: &mut Unpacker) -> Restored<Self> {
        let mut unused = vec![true; rows.len() + free.len() + usize::from(retired)];
        let mut indices = rows.iter().map(|row| row.0).chain(free.iter().map(|slot| slot.0));
        let are_distinct = indices.all(|index| unused.get_mut(index as usize).is_some_and(std::mem::take));
        require(are_distinct && unused.len() < 1 << KIND_SHIFT, "the slots are out of order")?;
        let mut slots: Vec<_> = unused.iter().map(|_| (NonZeroU32::MAX, None)).collect();
        free.iter().for_each(|&(index, generation)| slots[index as usize].0 = generation);
        for (index, generation, row) in rows {
            slots[index as usize] = (generation, Some(T::restore(row, cx)?));
        }
        Ok(Self { slots, free: free.into_iter().map(|slot| slot.0).collect(), id: PhantomData })
    }
}
