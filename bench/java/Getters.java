import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Really calls an object's public getters. What they do not show, no inspector can. */
final class Getters {
    private Getters() {}

    static Map<String, String> results(Object object) {
        Map<String, String> results = new TreeMap<>();
        for (Method method : object.getClass().getMethods()) {
            if (method.getName().matches("get.*|is[A-Z].*|length.*|size|elements|toArray")
                    && method.getParameterCount() == 0 && !Modifier.isStatic(method.getModifiers())) {
                try {
                    results.put(method.toString(), describe(method.invoke(object)));
                } catch (ReflectiveOperationException | RuntimeException failure) {
                    results.put(method.toString(), "failed");
                }
            }
        }
        return results;
    }

    private static String describe(Object value) {
        if (value instanceof Optional<?> optional) {
            return describe(optional.orElse(null));
        } else if (value instanceof Map<?, ?> map) {
            return describe(map.keySet()) + describe(map.values());
        } else if (value instanceof Collection<?> collection) {
            return describe(collection.toArray());
        } else if (value instanceof Object[] array) {
            return Arrays.stream(array).map(Getters::describe).toList().toString();
        }
        boolean isPlain = value == null || value instanceof Enum || value.getClass().getClassLoader() == null;
        return isPlain ? Arrays.deepToString(new Object[] {value}) : value.getClass().getName();
    }
}
