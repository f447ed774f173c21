//! The populations of one run, thinned so that a run of any length fits in bounded memory.
//!
//! Samples are grouped into buckets, and each bucket keeps only its lowest and highest population, so no peak is
//! lost. When the list is full, adjacent buckets are merged and the bucket size doubles.

/// The most samples that are stored for one run: two per bucket.
const MAX_STORED_SAMPLES: usize = 8192;

/// One point of a plot. Samples are ordered by generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sample {
    pub(super) generation: u64,
    pub(super) population: u64,
}

/// One line of a plot.
pub(super) struct Series {
    pub(super) name: Option<String>,
    /// The two [`extremes`] of each bucket, in order of generation.
    stored: Vec<Sample>,
    bucket_size: u64,
    /// The number of samples that were pushed, whether or not they are still stored.
    pub(super) sample_count: u64,
    /// The latest sample, kept so that the line reaches the end of the run.
    pub(super) last: Sample,
}

/// The samples with the lowest and the highest population, in order of generation.
fn extremes(samples: &[Sample]) -> [Sample; 2] {
    let lowest = samples.iter().copied().min_by_key(|sample| sample.population).unwrap_or_default();
    let highest = samples.iter().copied().max_by_key(|sample| sample.population).unwrap_or_default();
    [lowest.min(highest), lowest.max(highest)]
}

impl Series {
    pub(super) fn new(name: Option<&str>, first: Sample) -> Self {
        Self {
            name: name.map(str::to_owned),
            stored: vec![first; 2],
            bucket_size: 1,
            sample_count: 1,
            last: first,
        }
    }

    pub(super) fn push(&mut self, sample: Sample) {
        let is_bucket_full = self.sample_count.is_multiple_of(self.bucket_size);
        if !is_bucket_full && let Some(bucket) = self.stored.last_chunk_mut::<2>() {
            *bucket = extremes(&[bucket[0], bucket[1], sample]);
        } else {
            if self.stored.len() == MAX_STORED_SAMPLES {
                // Four stored samples are two buckets.
                self.stored = self.stored.chunks(4).flat_map(extremes).collect();
                self.bucket_size *= 2;
            }
            self.stored.extend([sample; 2]);
        }
        self.sample_count += 1;
        self.last = sample;
    }

    /// The samples to draw, in order of generation. A sample may be repeated.
    pub(super) fn samples(&self) -> impl Iterator<Item = Sample> {
        self.stored.iter().copied().chain([self.last])
    }

    /// Each pair of consecutive samples.
    pub(super) fn segments(&self) -> impl Iterator<Item = (Sample, Sample)> {
        self.samples().zip(self.samples().skip(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_a_single_peak_and_the_last_sample() {
        let peak = Sample { generation: 777_777, population: 99 };
        let mut series = Series::new(None, Sample { generation: 0, population: 5 });
        for generation in 1..=1_000_002 {
            let ordinary = Sample { generation, population: 5 + generation % 3 };
            series.push(if generation == peak.generation { peak } else { ordinary });
        }
        assert!(series.stored.len() <= MAX_STORED_SAMPLES);
        assert!(series.samples().is_sorted());
        assert!(series.samples().any(|sample| sample == peak));
        assert_eq!(series.samples().last(), Some(Sample { generation: 1_000_002, population: 5 }));
    }
}
