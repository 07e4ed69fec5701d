//! Every square that has been seen, each stored once.
//!
//! One array holds them all in *places* of 32 bytes, nodes from the bottom up and leaves from the top
//! down, so that either kind can use whatever the other leaves free. An open-addressed index finds
//! a square by its contents.

use std::io;

use super::leaf::Leaf;
use crate::engine::pages::Pages;

/// A square's place in the forest. Whether it is a leaf follows from its level.
pub(super) type Id = u32;

/// Empty space, of any level.
pub(super) const EMPTY: Id = 0;
/// Stands for a future that has not been worked out.
pub(super) const UNKNOWN: Id = Id::MAX;
/// Stands for a future that is being worked out.
pub(super) const PENDING: Id = Id::MAX - 1;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Node {
    /// North-west, north-east, south-west and south-east.
    pub children: [Id; 4],
    /// The square's middle half, advanced by each [`Span`](super::step::Span).
    pub futures: [Id; 2],
    /// The stepper's epoch when the partial future was found. The future is stale in any other.
    pub epoch: u32,
    /// 0 until it is counted, and `u32::MAX` if it is that or more.
    pub population: u32,
}

/// What each square costs: a place in the array, two slots of the index, and the collector's marks, rounded up.
const BYTES_A_PLACE: u64 = 41;
/// A slot has 32 bits for a place, its kind, and some of its hash.
const MOST_PLACES: u64 = 1 << 30;
const FIRST_SLOTS: usize = 1 << 12;
/// How many look-ups have their cache misses overlapped.
const OVERLAPPED: usize = 256;

pub(super) struct Forest {
    places: Pages<Node>,
    /// The places between these two are free.
    nodes_end: Id,
    leaves_start: Id,
    /// 0 if free; else a square's distance from its end of the array, under a tag.
    slots: Pages<u32>,
    distance_mask: u32,
    /// How many more squares there is room for, before the index must grow or the array is full.
    room: usize,
    /// Set when a square could not be stored. What has been built since is invalid.
    overflowed: bool,
    probes: Vec<Probe>,
}

/// A search of the index, and the slot that it has reached.
#[derive(Clone, Copy)]
struct Probe {
    index: u32,
    tag: u32,
}

/// What a square is found by: its children or its cells.
pub(super) trait Key: Copy + PartialEq {
    const IS_LEAF: bool;
    const EMPTY: Self;
    fn hash(self) -> u64;
    fn of(place: &Node) -> Self;
    fn into_place(self) -> Node;
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7345);
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Key for [Id; 4] {
    const IS_LEAF: bool = false;
    const EMPTY: Self = [EMPTY; 4];

    #[inline(always)]
    fn hash(self) -> u64 {
        let [a, b] = bytemuck::cast(self);
        mix(a, b)
    }

    #[inline(always)]
    fn of(place: &Node) -> Self {
        place.children
    }

    #[inline(always)]
    fn into_place(self) -> Node {
        Node { children: self, futures: [UNKNOWN; 2], epoch: 0, population: 0 }
    }
}

impl Key for Leaf {
    const IS_LEAF: bool = true;
    const EMPTY: Self = bytemuck::must_cast([0_u64; 4]);

    #[inline(always)]
    fn hash(self) -> u64 {
        let [a, b, c, d] = self.words();
        mix(mix(a, b) ^ c, d)
    }

    #[inline(always)]
    fn of(place: &Node) -> Self {
        bytemuck::must_cast(*place)
    }

    #[inline(always)]
    fn into_place(self) -> Node {
        bytemuck::must_cast(self)
    }
}

impl Forest {
    /// An empty forest that will never take more than so many bytes.
    pub fn new(bytes: u64) -> io::Result<Self> {
        let places = Pages::reserved((bytes / BYTES_A_PLACE).clamp(2, MOST_PLACES) as usize)?;
        places.expect_dense_use();
        let leaves_start = places.len() as Id;
        let mut forest = Self {
            places,
            nodes_end: 1,
            leaves_start,
            slots: Pages::zeroed(1)?,
            distance_mask: 0,
            room: 0,
            overflowed: false,
            probes: Vec::new(),
        };
        forest.reindex(FIRST_SLOTS)?;
        Ok(forest)
    }

    pub fn capacity(&self) -> usize {
        self.places.len()
    }

    pub fn nodes(&self) -> std::ops::Range<Id> {
        1..self.nodes_end
    }

    pub fn leaves(&self) -> std::ops::Range<Id> {
        self.leaves_start..self.capacity() as Id
    }

    pub fn free(&self) -> usize {
        (self.leaves_start - self.nodes_end) as usize
    }

    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        &self.places[id as usize]
    }

    #[inline(always)]
    pub fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.places[id as usize]
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> [Id; 4] {
        self.node(id).children
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> Leaf {
        Leaf::of(self.node(id))
    }

    #[inline(always)]
    pub fn prefetch(&self, id: Id) {
        self.places.prefetch(id as usize);
    }

    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// The square with these contents, which is stored if it is new.
    pub fn intern<K: Key>(&mut self, key: K) -> Id {
        if self.make_room(1) { self.find_or_add(key, self.probe::<K>(key.hash())) } else { EMPTY }
    }

    /// Interns many squares, and appends them to `ids`. Nearly every look-up misses the cache twice,
    /// at its slot and at its place, so both are fetched ahead.
    pub fn intern_all<K: Key>(&mut self, keys: &[K], ids: &mut Vec<Id>) {
        if !self.make_room(keys.len()) {
            return ids.resize(ids.len() + keys.len(), EMPTY);
        }
        for keys in keys.chunks(OVERLAPPED) {
            let mut probes = std::mem::take(&mut self.probes);
            probes.clear();
            for key in keys {
                let probe = self.probe::<K>(key.hash());
                self.slots.prefetch(probe.index as usize);
                probes.push(probe);
            }
            for probe in &mut probes {
                let distance = self.seek(probe);
                self.prefetch(self.at::<K>(distance));
            }
            for (&key, &probe) in keys.iter().zip(&probes) {
                ids.push(self.find_or_add(key, probe));
            }
            self.probes = probes;
        }
    }

    #[inline(always)]
    fn probe<K: Key>(&self, hash: u64) -> Probe {
        Probe { index: self.home(hash) as u32, tag: self.tag::<K>(hash) }
    }

    /// Moves a probe on to the next slot that has its tag or is free, and returns the distance in that slot.
    #[inline(always)]
    fn seek(&self, probe: &mut Probe) -> u32 {
        loop {
            let slot = self.slots[probe.index as usize];
            if (slot == 0) | (slot ^ probe.tag <= self.distance_mask) {
                return slot & self.distance_mask;
            }
            probe.index = self.after(probe.index as usize) as u32;
        }
    }

    #[inline(always)]
    fn find_or_add<K: Key>(&mut self, key: K, Probe { index, tag }: Probe) -> Id {
        if key == K::EMPTY {
            return EMPTY;
        }
        let mut index = index as usize;
        while self.slots[index] != 0 {
            let distance = self.slots[index] ^ tag;
            if distance <= self.distance_mask && K::of(self.node(self.at::<K>(distance))) == key {
                return self.at::<K>(distance);
            }
            index = self.after(index);
        }
        let id = if K::IS_LEAF {
            self.leaves_start -= 1;
            self.leaves_start
        } else {
            self.nodes_end += 1;
            self.nodes_end - 1
        };
        self.room -= 1;
        self.slots[index] = tag | self.at::<K>(id);
        *self.node_mut(id) = key.into_place();
        id
    }

    /// Turns a distance from a kind's end of the array into a place, and the other way round.
    #[inline(always)]
    fn at<K: Key>(&self, distance: u32) -> Id {
        if K::IS_LEAF { (self.capacity() as Id).wrapping_sub(distance) } else { distance }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(&self, index: usize) -> usize {
        if index + 1 == self.slots.len() { 0 } else { index + 1 }
    }

    #[inline(always)]
    fn tag<K: Key>(&self, hash: u64) -> u32 {
        (hash as u32 >> 1 & !self.distance_mask) | u32::from(K::IS_LEAF) << 31
    }

    #[inline(always)]
    fn make_room(&mut self, squares: usize) -> bool {
        if self.room < squares {
            self.grow(squares);
        }
        !self.overflowed
    }

    #[cold]
    fn grow(&mut self, squares: usize) {
        // Fourfold, because each growth reads every square again.
        let slots = (4 * self.slots.len()).max(4 * squares);
        self.overflowed = self.overflowed || self.free() < squares || self.reindex(slots).is_err();
    }

    /// Keeps only so many nodes and leaves, which must be at their ends of the array.
    pub fn truncate(&mut self, nodes: usize, leaves: usize) -> io::Result<()> {
        (self.nodes_end, self.leaves_start) = (1 + nodes as Id, (self.capacity() - leaves) as Id);
        self.reindex(self.slots.len().max(2 * (nodes + leaves) + FIRST_SLOTS))
    }

    /// Builds a new index, which is never more than half full.
    fn reindex(&mut self, slots: usize) -> io::Result<()> {
        // The new pages take no memory until they are written, and the old have gone by then.
        (self.room, self.overflowed) = (0, true);
        self.slots = Pages::zeroed(slots.min(2 * self.capacity()))?;
        self.slots.expect_dense_use();
        self.distance_mask = (self.slots.len() / 2).next_power_of_two() as u32 - 1;
        self.index_all::<[Id; 4]>(self.nodes());
        self.index_all::<Leaf>(self.leaves());
        let room = self.slots.len() / 2 - (self.capacity() - self.free());
        // The new squares may all be nodes, or all leaves.
        self.places.commit(0..self.nodes_end as usize + room)?;
        self.places.commit(self.leaves_start as usize - room..self.capacity())?;
        (self.room, self.overflowed) = (room, false);
        Ok(())
    }

    fn index_all<K: Key>(&mut self, ids: std::ops::Range<Id>) {
        let mut hashes = [0; OVERLAPPED];
        for first in ids.clone().step_by(OVERLAPPED) {
            for (hash, id) in hashes.iter_mut().zip(first..ids.end) {
                *hash = K::of(self.node(id)).hash();
                self.slots.prefetch(self.home(*hash));
            }
            for (&hash, id) in hashes.iter().zip(first..ids.end) {
                let mut index = self.home(hash);
                while self.slots[index] != 0 {
                    index = self.after(index);
                }
                self.slots[index] = self.tag::<K>(hash) | self.at::<K>(id);
            }
        }
    }
}
