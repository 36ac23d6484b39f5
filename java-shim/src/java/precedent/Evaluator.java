package java.precedent;

/** Works out what a getter would return, without running it. */
final class Evaluator {
    static final Object REFUSED = new Object();
    /** The result is in {@link #primitive}. */
    static final Object PRIMITIVE = new Object();

    /** An integer's value, or a floating-point number's raw bits. */
    long primitive;

    /** Starts an event's budget of steps. */
    void beginEvent() {}

    /** Drops every reference to the application's objects. */
    void endEvent() {}

    /** What the method without parameters that {@code selector} names would return for the receiver. */
    Object evaluate(Object receiver, int selector) {
        return REFUSED;
    }

    /** A collection's elements, or a map's keys and values in turn. Null if refused. */
    Object[] contents(Object collectionOrMap) {
        return null;
    }
}
