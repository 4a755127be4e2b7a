//! A persistent map from small numbers. Copies share their nodes, so a dataflow pass can keep one
//! for each block, and a merge looks only at what differs.

use std::rc::Rc;

const BITS: u32 = 3;
const WIDTH: usize = 1 << BITS;

#[derive(Clone)]
enum Node<T> {
    Leaf(T),
    Branch([Link<T>; WIDTH]),
}

type Link<T> = Option<Rc<Node<T>>>;

#[derive(Clone)]
pub struct Trie<T> {
    root: Link<T>,
    levels: u32,
}

impl<T: Clone> Trie<T> {
    /// An empty map for the keys below `bound`.
    pub fn new(bound: usize) -> Self {
        Self { root: None, levels: bound.next_power_of_two().ilog2().div_ceil(BITS) }
    }

    pub fn clear(&mut self) {
        self.root = None;
    }

    pub fn get(&self, key: usize) -> Option<&T> {
        let (mut node, mut level) = (self.root.as_deref()?, self.levels);
        loop {
            match node {
                Node::Leaf(value) => return Some(value),
                Node::Branch(children) => {
                    level -= 1;
                    node = children[(key >> (level * BITS)) % WIDTH].as_deref()?;
                }
            }
        }
    }

    pub fn set(&mut self, key: usize, value: Option<T>) {
        let mut link = &mut self.root;
        for level in (0..self.levels).rev() {
            let node = link.get_or_insert_with(|| Rc::new(Node::Branch(Default::default())));
            let Node::Branch(children) = Rc::make_mut(node) else { unreachable!("leaves are at the last level") };
            link = &mut children[(key >> (level * BITS)) % WIDTH];
        }
        *link = value.map(|value| Rc::new(Node::Leaf(value)));
    }

    /// Combines the values of each key that the two maps do not share.
    pub fn merge(&self, other: &Self, mut combine: impl FnMut(Option<&T>, Option<&T>) -> Option<T>) -> Self {
        Self { root: merge_links(&self.root, &other.root, self.levels, &mut combine), levels: self.levels }
    }

    /// Changes or removes each value.
    pub fn filter_map(&self, mut update: impl FnMut(&T) -> Option<T>) -> Self {
        self.merge(&Self { root: None, levels: self.levels }, |value, _| update(value?))
    }
}

fn merge_links<T>(
    a: &Link<T>,
    b: &Link<T>,
    level: u32,
    combine: &mut impl FnMut(Option<&T>, Option<&T>) -> Option<T>,
) -> Link<T> {
    if a.as_ref().map(Rc::as_ptr) == b.as_ref().map(Rc::as_ptr) {
        return a.clone();
    }
    if level == 0 {
        let [a, b] = [a, b].map(|link| if let Some(Node::Leaf(value)) = link.as_deref() { Some(value) } else { None });
        return combine(a, b).map(|value| Rc::new(Node::Leaf(value)));
    }
    let children: [Link<T>; WIDTH] = std::array::from_fn(|index| {
        let [a, b] = [a, b]
            .map(|link| if let Some(Node::Branch(children)) = link.as_deref() { &children[index] } else { &None });
        merge_links(a, b, level - 1, combine)
    });
    children.iter().any(Option::is_some).then(|| Rc::new(Node::Branch(children)))
}
