import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntSupplier;

/** Loads {@link Meter} in unusual ways. */
public final class Loaders {
    private Loaders() {}

    /** Delegates only {@code java.*}, as OSGi does, and defines its classes without naming them. */
    static final class Isolating extends ClassLoader {
        Isolating() {
            super(null);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("java.")) {
                return super.loadClass(name, resolve);
            }
            byte[] bytes = bytesOf(name);
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static byte[] bytesOf(String name) throws ClassNotFoundException {
        try {
            return Files.readAllBytes(Paths.get(System.getenv("CLASSPATH"), name + ".class"));
        } catch (IOException missing) {
            throw new ClassNotFoundException(name);
        }
    }

    private static WeakReference<ClassLoader> deploy() throws Exception {
        Isolating loader = new Isolating();
        Class<?> type = loader.loadClass("Meter", false);
        Object meter = type.getConstructor().newInstance();
        System.out.println(type.getMethod("add", int.class).invoke(meter, 2));
        Sink.take("deployed", new Object[] {meter, type, loader, Collections.singletonMap(meter, Array.newInstance(type, 1))});
        return new WeakReference<>(loader);
    }

    private static void generate() throws Exception {
        Class<?>[] interfaces = {IntSupplier.class};
        IntSupplier proxy = (IntSupplier) Proxy.newProxyInstance(Loaders.class.getClassLoader(), interfaces, (self, method, none) -> 1);
        IntSupplier lambda = () -> Meter.twice(proxy.getAsInt());
        Sink.take("generated", new Object[] {proxy, lambda});
        // Older JDKs generate an accessor class for a method that is invoked often.
        Method twice = Meter.class.getMethod("twice", int.class);
        for (int i = 0; i < 20; i++) {
            System.out.println(twice.invoke(null, lambda.getAsInt()));
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("generated")) {
            generate();
            return;
        }
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
            loaders.add(deploy());
        }
        // A compilation that is under way holds on to its classes for a moment.
        for (int i = 0; i < 100 && !loaders.isEmpty(); i++) {
            System.gc();
            loaders.removeIf(loader -> loader.get() == null);
        }
        System.out.println("loaders left: " + loaders.size());
    }
}
