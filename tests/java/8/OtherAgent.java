import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Arrays;

/** A Java agent, and an application that retransforms and redefines {@link Meter} through it. */
public final class OtherAgent {
    private static Instrumentation instrumentation;
    private static byte[] lastSeen;

    private OtherAgent() {}

    /** Like JaCoCo, it cannot retransform, and knows a class by its bytes. */
    private static final class Coverage implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            if ("Meter".equals(name) && old == null) {
                System.out.println("checksum " + Arrays.hashCode(bytes));
            }
            return null;
        }
    }

    /** Like Mockito, it can. It changes the name of the source file. */
    private static final class Mocking implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            if (!"Meter".equals(name) || old == null) {
                return null;
            }
            lastSeen = bytes;
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            return text.replace("Meter.java", "Other.java").getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        given.addTransformer(new Coverage(), false);
        given.addTransformer(new Mocking(), true);
    }

    public static void main(String[] arguments) throws Exception {
        Meter meter = new Meter();
        meter.add(1);
        instrumentation.retransformClasses(Meter.class);
        meter.add(2);
        instrumentation.redefineClasses(new ClassDefinition(Meter.class, lastSeen));
        meter.add(3);
        instrumentation.redefineClasses(new ClassDefinition(Meter.class, Loaders.bytesOf("Meter")));
        instrumentation.retransformClasses(Meter.class);
        System.out.println(meter.add(4));
        System.out.println(Meter.class.getDeclaredMethods().length + " methods, " + Meter.class.getDeclaredFields().length + " field");
    }
}
