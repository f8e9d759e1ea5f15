//! The `machine` dialect: unboxed numbers, vectors of them, and the memory of typed arrays.
//!
//! Every op has a result for any operands, so none needs a handler. `element` names the class of typed array that is
//! expected, such as `Float64Array`. As with a prediction, any other typed array of numbers gives the right result, slowly.

/// How many numbers a vector has.
pub const LANES: usize = 4;

macro_rules! machine_ops {
    ($($callback:ident)::+ ! $($first:tt)*) => { $($callback)::+! { $($first)*
        // Numbers.

        /// An unboxed number.
        Float "machine.float" [value: Number] () -> Float, Pure;
        /// The number that the value is, or NaN if it is anything else. Nothing is converted.
        UnboxNumber "machine.unbox_number" [] (value: Value) -> Float, Pure;
        /// The number, as a value.
        BoxNumber "machine.box_number" [] (number: Float) -> Value, Pure;
        /// `left + right`.
        FloatAdd "machine.float_add" [] (left: Float, right: Float) -> Float, Pure;
        /// `left - right`.
        FloatSubtract "machine.float_subtract" [] (left: Float, right: Float) -> Float, Pure;
        /// `left * right`.
        FloatMultiply "machine.float_multiply" [] (left: Float, right: Float) -> Float, Pure;
        /// `left / right`.
        FloatDivide "machine.float_divide" [] (left: Float, right: Float) -> Float, Pure;
        /// `-number`.
        FloatNegate "machine.float_negate" [] (number: Float) -> Float, Pure;
        /// The square root.
        FloatSqrt "machine.float_sqrt" [] (number: Float) -> Float, Pure;
        /// The element at an index of a typed array of numbers, or NaN if there is no such element. `element` is the
        /// class that is expected, such as `Float64Array`; any other gives the right result, slowly.
        FloatLoad "machine.float_load" [element: Text] (array: Value, index: Float) -> Float, Reads[Buffers];
        /// Stores to an element of a typed array of numbers, converting as the array does. If there is no such
        /// element, it does nothing.
        FloatStore "machine.float_store" [element: Text] (array: Value, index: Float, number: Float), Writes[Buffers];

        // Vectors.

        /// The vector of four numbers.
        Vector "machine.vector" [] (first: Float, second: Float, third: Float, fourth: Float) -> Vector, Pure;
        /// One of a vector's numbers, counting from 0.
        VectorLane "machine.vector_lane" [lane: Integer] (vector: Vector) -> Float, Pure;
        /// `left + right`, lane by lane.
        VectorAdd "machine.vector_add" [] (left: Vector, right: Vector) -> Vector, Pure;
        /// `left - right`, lane by lane.
        VectorSubtract "machine.vector_subtract" [] (left: Vector, right: Vector) -> Vector, Pure;
        /// `left * right`, lane by lane.
        VectorMultiply "machine.vector_multiply" [] (left: Vector, right: Vector) -> Vector, Pure;
        /// `left / right`, lane by lane.
        VectorDivide "machine.vector_divide" [] (left: Vector, right: Vector) -> Vector, Pure;
        /// The sum of the lanes, added from the first to the last.
        VectorSum "machine.vector_sum" [] (vector: Vector) -> Float, Pure;
        /// What `machine.float_load` gives at an index and at the three after it.
        VectorLoad "machine.vector_load" [element: Text] (array: Value, index: Float) -> Vector, Reads[Buffers];
        /// What `machine.float_store` does at an index and at the three after it.
        VectorStore "machine.vector_store" [element: Text] (array: Value, index: Float, vector: Vector), Writes[Buffers];
    } };
}

pub(super) use machine_ops;
