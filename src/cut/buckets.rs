//! An index of the edges by node or by cause, for the solver's inner loops.

/// Numbers, grouped by a small key in one array.
pub struct Buckets {
    first: Vec<u32>,
    items: Vec<u32>,
}

impl Buckets {
    /// Takes pairs of a key and an item.
    pub fn new(key_count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Buckets {
        let mut first = vec![0; key_count + 2];
        pairs.clone().for_each(|(key, _)| first[key as usize + 2] += 1);
        (2..first.len()).for_each(|key| first[key] += first[key - 1]);
        let mut items = vec![0; first[key_count + 1] as usize];
        for (key, item) in pairs {
            let next = &mut first[key as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        Buckets { first, items }
    }

    /// In the order in which they were given.
    pub fn get(&self, key: u32) -> &[u32] {
        &self.items[self.first[key as usize] as usize..self.first[key as usize + 1] as usize]
    }
}
