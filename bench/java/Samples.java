import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * Two values for any field. Texts, numbers and collections differ in content, never in size. An object of another
 * class is there or null, since its own fields count under its own class.
 */
final class Samples {
    private final List<Class<?>> concreteClasses;

    Samples(List<Class<?>> concreteClasses) {
        this.concreteClasses = concreteClasses;
    }

    Object of(Field field, boolean changed) throws ReflectiveOperationException {
        // Each field has its own texts, so that one which is masked by its value hides no other.
        return of(field.getGenericType(), "sample " + Integer.toHexString(field.hashCode()) + " ", changed);
    }

    Object mapValue(Class<?> map, boolean changed) throws ReflectiveOperationException {
        return of(argument(map.getGenericSuperclass(), 1), "value ", changed);
    }

    /** As its constructor without parameters leaves it, or else with all fields zero. */
    static Object bare(Class<?> type) throws ReflectiveOperationException {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0 && constructor.trySetAccessible()) {
                return constructor.newInstance();
            }
        }
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        return unsafe.getMethod("allocateInstance", Class.class).invoke(instance.get(null), type);
    }

    private Object of(Type generic, String text, boolean changed) throws ReflectiveOperationException {
        Class<?> type = erasure(generic);
        int number = changed ? 2 : 1;
        List<Object> scalars = List.of(text + number, number, (long) number, (double) number, changed,
                BigDecimal.valueOf(number), new File(text + number));
        Class<?> boxed = type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0).getClass() : type;
        for (Object scalar : scalars) {
            if (boxed.isInstance(scalar)) {
                return scalar;
            }
        }
        if (type.isEnum()) {
            Object[] constants = type.getEnumConstants();
            return number <= constants.length ? constants[number - 1] : null;
        } else if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), 1);
            Array.set(array, 0, of(type.getComponentType(), text, changed));
            return array;
        } else if (type.isAssignableFrom(ArrayList.class) || type.isAssignableFrom(LinkedHashSet.class)) {
            List<Object> one = Collections.singletonList(of(argument(generic, 0), text, changed));
            return type.isAssignableFrom(ArrayList.class) ? new ArrayList<>(one) : new LinkedHashSet<>(one);
        }
        for (Map<Object, Object> map :
                List.<Map<Object, Object>>of(new LinkedHashMap<>(), new Properties(), new IdentityHashMap<>())) {
            if (type.isInstance(map)) {
                map.put(of(argument(generic, 0), "entry ", false), of(argument(generic, 1), text, changed));
                return map;
            }
        }
        return changed ? null : instance(type);
    }

    private Object instance(Class<?> type) throws ReflectiveOperationException {
        if (!Modifier.isAbstract(type.getModifiers())) {
            return bare(type);
        }
        for (Class<?> concrete : concreteClasses) {
            if (type.isAssignableFrom(concrete)) {
                return bare(concrete);
            }
        }
        // Without an object, both values are null, and the field counts as not shown.
        return type.isInterface()
                ? Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, values) -> 0)
                : null;
    }

    private static Type argument(Type type, int index) {
        return type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[index] : Object.class;
    }

    private static Class<?> erasure(Type type) {
        if (type instanceof ParameterizedType generic) {
            return erasure(generic.getRawType());
        } else if (type instanceof TypeVariable<?> variable) {
            return erasure(variable.getBounds()[0]);
        } else if (type instanceof WildcardType wildcard) {
            return erasure(wildcard.getUpperBounds()[0]);
        }
        return (Class<?>) type;
    }
}
