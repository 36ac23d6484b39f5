import java.net.InetAddress;
import java.net.ServerSocket;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** Starts and stops Tomcat on a loopback port. With the argument {@code taken}, that port is in use. */
public final class Server {
    private Server() {}

    public static void main(String[] arguments) throws Exception {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Tomcat tomcat = new Tomcat();
            tomcat.setPort(arguments[0].equals("taken") ? other.getLocalPort() : 0);
            tomcat.getConnector().setProperty("address", other.getInetAddress().getHostAddress());
            try {
                tomcat.start();
            } catch (LifecycleException failure) {
                failure.printStackTrace();
            }
            tomcat.stop();
            tomcat.destroy();
        }
    }
}
