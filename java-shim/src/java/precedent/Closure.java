package java.precedent;

import java.io.Serializable;

/** Stands in for a lambda during an evaluation, since making a real one would generate a class. */
final class Closure {
    final Link site;
    // The slots that it captured.
    final long[] numbers;
    final Object[] references;

    Closure(Link site, long[] numbers, Object[] references) {
        this.site = site;
        this.numbers = numbers;
        this.references = references;
    }

    static boolean isInstance(Class<?> type, Object object) {
        if (!(object instanceof Closure)) {
            return type.isInstance(object);
        }
        Link site = ((Closure) object).site;
        return type.isAssignableFrom(site.type()) || (type == Serializable.class && site.detail != 0);
    }
}
