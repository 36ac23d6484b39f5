package library;

import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import org.hibernate.SessionFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Serves its own requests on loopback, and prints each answer and the number of SQL statements. */
@SpringBootApplication
public class Application {
    private static final int AUTHORS = 50;

    public static void main(String[] arguments) throws IOException {
        try (ConfigurableApplicationContext context = SpringApplication.run(Application.class, arguments)) {
            String server = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
            for (int index = 0; index < AUTHORS; index++) {
                String id = request("POST", server + "/authors/writer" + index);
                System.out.println(request("GET", server + "/books/" + id));
                System.out.println(request("GET", server + "/authors/" + id));
            }
            SessionFactory sessions = context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
            long statements = sessions.getStatistics().getPrepareStatementCount();
            System.out.println(3 * AUTHORS + " requests, " + statements + " SQL statements");
        }
    }

    private static String request(String method, String address) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) URI.create(address).toURL().openConnection(Proxy.NO_PROXY);
        connection.setRequestMethod(method);
        try (InputStream body = connection.getInputStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
