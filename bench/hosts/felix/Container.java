import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/** Starts a bundle in Felix and calls its service. Each update gives its classes a new loader. */
public final class Container {
    private static final int REVISIONS = 3;

    private Container() {}

    public static void main(String[] arguments) throws BundleException, InterruptedException {
        Felix felix = new Felix(Map.of("org.osgi.framework.storage.clean", "onFirstInit"));
        felix.start();
        BundleContext context = felix.getBundleContext();
        Bundle bundle = context.installBundle(Path.of("greeter.jar").toUri().toString());
        bundle.start();
        for (int revision = 0; revision < REVISIONS; revision++) {
            IntFunction<?> greeter = context.getService(context.getServiceReference(IntFunction.class));
            for (int guest = 0; guest < 100; guest++) {
                System.out.println(greeter.apply(guest));
            }
            bundle.update();
        }
        felix.stop();
        felix.waitForStop(0);
        System.out.println(REVISIONS + " revisions of the bundle served");
    }
}
