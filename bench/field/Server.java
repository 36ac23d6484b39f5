import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.startup.Tomcat;

/**
 * Tomcat with the shop in {@code webapp}, on loopback. It prints its port, and then answers each line of its input:
 * {@code redeploy}, or {@code census} for the class loaders and bytes of heap that survive a collection.
 */
public final class Server {
    private Server() {}

    public static void main(String[] arguments) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("tomcat-" + ProcessHandle.current().pid());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
        tomcat.getConnector().setProperty("keepAliveTimeout", "-1");
        Context context = tomcat.addContext("", new File("webapp").getAbsolutePath());
        // A context forgets its servlets when it stops.
        context.addLifecycleListener(event -> {
            if (event.getType().equals(Lifecycle.CONFIGURE_START_EVENT)) {
                Tomcat.addServlet(context, "shop", "shop.Front").setLoadOnStartup(1);
                context.addServletMapping("/*", "shop");
            }
        });
        tomcat.start();
        System.out.println(tomcat.getConnector().getLocalPort());

        List<WeakReference<ClassLoader>> old = new ArrayList<>();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            if (line.equals("redeploy")) {
                old.add(new WeakReference<>(context.getLoader().getClassLoader()));
                context.reload();
                System.out.println("done");
            } else {
                System.gc();
                old.removeIf(loader -> loader.get() == null);
                System.out.println(old.size() + " " + (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()));
            }
        }
        System.exit(0);
    }
}
