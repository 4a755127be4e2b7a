//! A scoped hash map for a walk over the dominator tree.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::ir::Block;

/// A map whose entries last as long as a walk down the dominator tree stays below their block.
pub struct Scoped<K, V> {
    map: FxHashMap<K, V>,
    /// Each entry's key, with what it hides.
    undo: Vec<(K, Option<V>)>,
    scopes: Vec<(Block, usize)>,
}

impl<K, V> Default for Scoped<K, V> {
    fn default() -> Self {
        Self { map: FxHashMap::default(), undo: Vec::new(), scopes: Vec::new() }
    }
}

impl<K: Copy + Eq + Hash, V> Scoped<K, V> {
    pub fn enter(&mut self, block: Block, cfg: &Cfg) {
        while let Some((_, start)) = self.scopes.pop_if(|(outer, _)| !cfg.dominates(*outer, block)) {
            for (key, hidden) in self.undo.drain(start..).rev() {
                match hidden {
                    Some(hidden) => self.map.insert(key, hidden),
                    None => self.map.remove(&key),
                };
            }
        }
        self.scopes.push((block, self.undo.len()));
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.map.get(key)
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.undo.push((key, self.map.insert(key, value)));
    }
}
