//! A persistent map from numbers: a Patricia tree. Copies share their nodes, so a dataflow pass can keep one
//! for each block, and a merge looks only at what differs.

use std::rc::Rc;

/// The keys from `first` to `last`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub first: u128,
    pub last: u128,
}

impl Span {
    pub fn of(key: u128) -> Self {
        Self::around(key, 0)
    }

    /// All keys that differ from `key` only in the lowest `bits` bits.
    pub fn around(key: u128, bits: u32) -> Self {
        let free = u128::MAX.unbounded_shr(u128::BITS - bits);
        Self { first: key & !free, last: key | free }
    }

    pub fn contains(self, other: Self) -> bool {
        self.first <= other.first && other.last <= self.last
    }

    pub fn meets(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    /// The smallest aligned span that contains both.
    fn common(self, other: Self) -> Self {
        let differing = self.first.min(other.first) ^ self.last.max(other.last);
        Self::around(self.first, u128::BITS - differing.leading_zeros())
    }

    /// The first key of the upper half.
    fn middle(self) -> u128 {
        self.first.midpoint(self.last) + 1
    }
}

#[derive(Clone)]
enum Node<T> {
    Leaf(Rc<(u128, T)>),
    Fork(Rc<Fork<T>>),
}

#[derive(Clone)]
struct Fork<T> {
    /// The middle of its span. The lowest bit that is set tells the span's size.
    middle: u128,
    halves: [Node<T>; 2],
}

impl<T: Clone> Node<T> {
    fn leaf(key: u128, value: T) -> Self {
        Self::Leaf(Rc::new((key, value)))
    }

    /// One node for the two halves of a span. A fork always has both, so a single half stands for itself.
    fn join(span: Span, halves: [Option<Self>; 2]) -> Option<Self> {
        match halves {
            [Some(low), Some(high)] => Some(Self::Fork(Rc::new(Fork { middle: span.middle(), halves: [low, high] }))),
            [low, high] => low.or(high),
        }
    }

    fn span(&self) -> Span {
        match self {
            Self::Leaf(leaf) => Span::of(leaf.0),
            Self::Fork(fork) => Span { first: fork.middle & (fork.middle - 1), last: fork.middle | (fork.middle - 1) },
        }
    }

    fn value(&self) -> Option<&T> {
        if let Self::Leaf(leaf) = self { Some(&leaf.1) } else { None }
    }

    /// Its subtrees in the lower and the upper half of a span that contains its own.
    fn halves(&self, span: Span) -> [Option<&Self>; 2] {
        match self {
            Self::Fork(fork) if fork.middle == span.middle() => fork.halves.each_ref().map(Some),
            _ if self.span().first < span.middle() => [Some(self), None],
            _ => [None, Some(self)],
        }
    }

    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Leaf(a), Self::Leaf(b)) => Rc::ptr_eq(a, b),
            (Self::Fork(a), Self::Fork(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    fn insert(&mut self, key: u128, value: T) {
        let span = self.span();
        if !span.contains(Span::of(key)) {
            let (old, new) = (self.clone(), Self::leaf(key, value));
            let halves = if key < span.first { [new, old] } else { [old, new] };
            *self = Self::Fork(Rc::new(Fork { middle: span.common(Span::of(key)).middle(), halves }));
        } else if let Self::Fork(fork) = self {
            let half = usize::from(key >= fork.middle);
            Rc::make_mut(fork).halves[half].insert(key, value);
        } else {
            *self = Self::leaf(key, value);
        }
    }

    fn without(&self, keys: Span) -> Option<Self> {
        match self {
            _ if keys.contains(self.span()) => None,
            Self::Fork(fork) if keys.meets(self.span()) => {
                Self::join(self.span(), fork.halves.each_ref().map(|half| half.without(keys)))
            }
            _ => Some(self.clone()),
        }
    }

    fn merge(sides: [Option<&Self>; 2], combine: &mut impl FnMut([Option<&T>; 2]) -> Option<T>) -> Option<Self> {
        let span = match sides {
            [Some(a), Some(b)] if a.is(b) => return Some(a.clone()),
            [Some(a), Some(b)] => a.span().common(b.span()),
            [a, b] => a.or(b)?.span(),
        };
        if span.first == span.last {
            return combine(sides.map(|side| side?.value())).map(|value| Self::leaf(span.first, value));
        }
        let [a, b] = sides.map(|side| side.map_or([None; 2], |side| side.halves(span)));
        Self::join(span, [0, 1].map(|half| Self::merge([a[half], b[half]], combine)))
    }

    fn search<'a>(&'a self, enters: &mut impl FnMut(Span) -> bool, found: &mut impl FnMut(u128, &'a T)) {
        match self {
            _ if !enters(self.span()) => {}
            Self::Leaf(leaf) => found(leaf.0, &leaf.1),
            Self::Fork(fork) => fork.halves.iter().for_each(|half| half.search(enters, found)),
        }
    }
}

#[derive(Clone)]
pub struct Trie<T>(Option<Node<T>>);

impl<T> Default for Trie<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Trie<T> {
    pub fn get(&self, key: u128) -> Option<&T> {
        let mut node = self.0.as_ref()?;
        loop {
            match node {
                Node::Leaf(leaf) => return (leaf.0 == key).then_some(&leaf.1),
                Node::Fork(fork) => node = &fork.halves[usize::from(key >= fork.middle)],
            }
        }
    }

    pub fn insert(&mut self, key: u128, value: T) {
        match &mut self.0 {
            Some(root) => root.insert(key, value),
            None => self.0 = Some(Node::leaf(key, value)),
        }
    }

    pub fn remove(&mut self, keys: Span) {
        self.0 = self.0.as_ref().and_then(|root| root.without(keys));
    }

    /// Combines two maps. Subtrees that they share are kept as they are, and `combine` is called for every other key.
    pub fn merge(&self, other: &Self, mut combine: impl FnMut([Option<&T>; 2]) -> Option<T>) -> Self {
        Self(Node::merge([self.0.as_ref(), other.0.as_ref()], &mut combine))
    }

    /// Reports values in the order of their keys. It skips each subtree for whose span `enters` is false.
    pub fn search<'a>(&'a self, mut enters: impl FnMut(Span) -> bool, mut found: impl FnMut(u128, &'a T)) {
        self.0.iter().for_each(|root| root.search(&mut enters, &mut found));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// Keys that share long prefixes, and those at both ends.
    fn key(number: u32) -> u128 {
        let spread = u128::from(number % 7) << (number % 5 * 31);
        if number.is_multiple_of(11) { !spread } else { spread }
    }

    fn values(trie: &Trie<u32>, keys: Span) -> Vec<u32> {
        let mut values = Vec::new();
        trie.search(|span| span.meets(keys), |_, &value| values.push(value));
        values
    }

    #[test]
    fn each_version_agrees_with_an_ordered_map() {
        let mut versions = vec![(Trie::default(), BTreeMap::new())];
        for step in 1..3000_u32 {
            let number = step.wrapping_mul(0x9E37_79B9) >> 8;
            let (mut trie, mut model) = versions[versions.len() - 1].clone();
            match number % 16 {
                0 => {
                    let keys = Span::around(key(number / 16), number / 64 % 100);
                    trie.remove(keys);
                    model.retain(|&key, _| !keys.contains(Span::of(key)));
                }
                1 => {
                    let (other, other_model) = &versions[versions.len().saturating_sub(9)];
                    trie = trie.merge(other, |[a, b]| a.max(b).copied());
                    for (&key, &value) in other_model {
                        model.insert(key, model.get(&key).map_or(value, |&own: &u32| own.max(value)));
                    }
                }
                _ => {
                    trie.insert(key(number / 16), number);
                    model.insert(key(number / 16), number);
                }
            }
            versions.push((trie, model));
        }
        for ((trie, model), number) in versions.iter().zip(0..) {
            assert_eq!(trie.get(key(number)), model.get(&key(number)));
            for keys in [Span::around(0, 128), Span::around(key(number), 64)] {
                let expected: Vec<_> = model.range(keys.first..=keys.last).map(|(_, &value)| value).collect();
                assert_eq!(values(trie, keys), expected);
            }
        }
    }

    #[test]
    fn a_merge_sees_only_what_differs() {
        let mut before = Trie::default();
        (0..1000).for_each(|key| before.insert(key, 0));
        let mut after = before.clone();
        after.insert(17, 1);
        after.remove(Span::of(600));
        let mut seen = Vec::new();
        before.merge(&after, |[a, b]| {
            seen.push((a.copied(), b.copied()));
            None
        });
        assert_eq!(seen, [(Some(0), Some(1)), (Some(0), None)]);
    }
}
