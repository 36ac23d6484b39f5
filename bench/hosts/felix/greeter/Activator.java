package greeter;

import java.util.function.IntFunction;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        context.registerService(IntFunction.class, new Greeter(), null);
    }

    @Override
    public void stop(BundleContext context) {
        System.out.println("stopped " + context.getBundle().getSymbolicName());
    }

    public static final class Greeter implements IntFunction<String> {
        private int greeted;

        public int getGreeted() { return greeted; }

        @Override
        public String apply(int guest) { return "Hello, guest " + guest + ", number " + ++greeted; }
    }
}
