//! Which parts of the pages are joined to which, so that whether there is a way needs no search.

use std::sync::Arc;

/// A part of one page, and a later page with the part of it that a move or a link leads to.
pub(super) type Join = (u16, u32, u16);

#[derive(Clone, Default)]
pub(super) struct Regions {
    /// For each page.
    pub joins: Vec<Arc<[Join]>>,
    /// Where each page's parts start in `regions`.
    starts: Vec<u32>,
    regions: Vec<u32>,
}

impl Regions {
    /// Numbers the regions by union-find, given how many parts each page has.
    pub fn number(&mut self, part_counts: impl Iterator<Item = u16>) {
        fn root(parents: &mut [u32], mut part: u32) -> u32 {
            while parents[part as usize] != part {
                parents[part as usize] = parents[parents[part as usize] as usize];
                part = parents[part as usize];
            }
            part
        }
        let (starts, parents) = (&mut self.starts, &mut self.regions);
        starts.clear();
        parents.clear();
        for count in part_counts {
            let start = parents.len() as u32;
            starts.push(start);
            parents.extend(start..start + u32::from(count));
        }
        for (start, joins) in starts.iter().zip(&self.joins) {
            for &(part, page, other) in joins.iter() {
                let a = root(parents, start + u32::from(part) - 1);
                let b = root(parents, starts[page as usize] + u32::from(other) - 1);
                parents[a.max(b) as usize] = a.min(b);
            }
        }
        (0..parents.len()).for_each(|part| parents[part] = parents[parents[part] as usize]);
    }

    /// The region of each part of a page.
    #[inline]
    pub fn of_page(&self, page: usize) -> &[u32] {
        let end = self.starts.get(page + 1).map_or(self.regions.len(), |&end| end as usize);
        &self.regions[self.starts[page] as usize..end]
    }
}
