//! TypeScript source to tsir's IR, as memoized queries.
