package java.precedent;

import java.util.Locale;
import java.util.TimeZone;

/** Hashes a change to one of the JVM's defaults, in a way that is the same in every run. */
final class Settings {
    private Settings() {}

    /** Even the hash of a secret would help to guess it, so only its name counts. */
    static long hash(int setter, Object first, Object second) {
        boolean isSecret = first instanceof String && Secrets.verdict((String) first) >= Secrets.NAME;
        long subject = CollectionWalk.mix(CollectionWalk.mix(setter) + hash(first));
        return CollectionWalk.mix(subject + (isSecret ? 0 : hash(second)));
    }

    private static long hash(Object argument) {
        if (argument == null) {
            return 0;
        } else if (argument instanceof String) {
            return Secrets.verdict((String) argument) == Secrets.SECRET ? 0 : argument.hashCode();
        } else if (argument.getClass().getClassLoader() != null) {
            // The methods of an application's own time zone must not run.
            return argument.getClass().getName().hashCode();
        } else if (argument instanceof TimeZone) {
            return CollectionWalk.mix(hash(((TimeZone) argument).getID())) + ((TimeZone) argument).getRawOffset();
        }
        return (argument instanceof Locale ? argument.toString() : ((Enum<?>) argument).name()).hashCode();
    }
}
