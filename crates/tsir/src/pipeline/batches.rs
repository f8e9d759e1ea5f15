//! Cutting a program into batches of functions, and working on those in parallel.

use std::sync::atomic::{AtomicUsize, Ordering};

use xxhash_rust::xxh3::xxh3_64;

use crate::packed::Packed;

/// Where the results of earlier builds are kept. It is only ever a help, and may lose anything.
pub trait Cache: Sync {
    /// What was kept under a key.
    fn find(&self, key: u128) -> Option<Vec<u8>>;

    /// Offers something for later.
    fn keep(&self, key: u128, bytes: &[u8]);
}

/// Cuts some functions into runs of about so many ops.
///
/// Whether a run ends after a function depends on that function alone, so an edit leaves the other runs as they were.
pub fn batches<'a, 'p>(functions: &'a [&'p Packed], usual_size: usize) -> impl Iterator<Item = &'a [&'p Packed]> {
    functions.split_inclusive(move |function| {
        xxh3_64(function.symbol().as_str().as_bytes()) as usize % usual_size
            < function.summary().size.next_power_of_two()
    })
}

/// Does some work for each job, on as many threads as there are processors, and gives the results in order. Jobs are started
/// in order, so the threads end together if the longest come first.
///
/// # Errors
/// If no thread can be started, or the work panics.
pub fn in_parallel<J: Sync, R: Send>(
    jobs: &[J],
    stack_size: usize,
    work: impl Fn(&J) -> R + Sync,
) -> Result<Vec<R>, String> {
    in_parallel_sparing(0, jobs, stack_size, work)
}

/// The same, but it leaves so many processors to other work if there are more.
///
/// # Errors
/// As for [`in_parallel`].
pub fn in_parallel_sparing<J: Sync, R: Send>(
    spared: usize,
    jobs: &[J],
    stack_size: usize,
    work: impl Fn(&J) -> R + Sync,
) -> Result<Vec<R>, String> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let taken =
            std::iter::from_fn(|| Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&number| number < jobs.len()));
        Vec::from_iter(taken.map(|number| (number, work(&jobs[number]))))
    };
    let count =
        std::thread::available_parallelism().map_or(1, |all| all.get().saturating_sub(spared).max(1)).min(jobs.len());
    let mut results = std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().stack_size(stack_size).spawn_scoped(scope, worker);
        let threads = (0..count).map(start).collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
        let ends: Vec<_> = threads.into_iter().map(|thread| thread.join()).collect();
        let all = ends
            .into_iter()
            .collect::<Result<Vec<_>, _>>()
            .map_err(|_| "a thread of the compiler panicked".to_owned())?;
        Ok::<_, String>(Vec::from_iter(all.into_iter().flatten()))
    })?;
    results.sort_by_key(|&(number, _)| number);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
