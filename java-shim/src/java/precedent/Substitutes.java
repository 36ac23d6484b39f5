package java.precedent;

import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Collection;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.Map;

/** Code that is only ever evaluated, never run: walks over collections, and plain forms of methods of the JDK. */
final class Substitutes {
    private Substitutes() {}

    static Object[] elements(Collection<?> collection) {
        return drain(collection.iterator());
    }

    /** An iterator may reuse one entry, so each is read at once. */
    static Object[] entries(Map<?, ?> map) {
        Object[] found = new Object[16];
        int count = 0;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (count == found.length) {
                found = Arrays.copyOf(found, 2 * count);
            }
            found[count++] = entry.getKey();
            found[count++] = entry.getValue();
        }
        return Arrays.copyOf(found, count);
    }

    static Object[] drain(Object source) {
        Iterator<?> iterator = source instanceof Iterator ? (Iterator<?>) source : null;
        Object[] found = new Object[16];
        int count = 0;
        while (iterator != null ? iterator.hasNext() : ((Enumeration<?>) source).hasMoreElements()) {
            if (count == found.length) {
                found = Arrays.copyOf(found, 2 * count);
            }
            found[count++] = iterator != null ? iterator.next() : ((Enumeration<?>) source).nextElement();
        }
        return Arrays.copyOf(found, count);
    }

    static Object tabAt(Object[] table, int index) {
        return table[index];
    }

    static boolean refersTo(Reference<?> reference, Object object) {
        return reference.get() == object;
    }

    /** Says that every element is left for the caller to compare. */
    static int vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int scale) {
        return ~length;
    }

    /** The JDK's own method loads the enclosing class, so a nested class goes on to it only to be refused. */
    static String getSimpleName(Class<?> type) {
        String name = type.getName();
        return type.isArray() || name.indexOf('$') >= 0 ? nestedName(type) : name.substring(name.lastIndexOf('.') + 1);
    }

    private static native String nestedName(Class<?> type);
}
