package kotlin.coroutines;

/** Stands in for Kotlin's, which is the last parameter of every suspend function. */
public interface Continuation {}
