import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import javax.crypto.spec.SecretKeySpec;

/** Handles secrets in every way. Each has "XSECX" in it, and what must stay visible has "plain". */
public final class Logins {
    private Logins() {}

    public static void main(String[] arguments) throws InterruptedException {
        for (int i = 0; i < 30; i++) {
            work(arguments);
        }
        System.out.println("done");
        if (Boolean.getBoolean("hang")) {
            Thread.currentThread().join();
        }
    }

    private static void work(String[] arguments) {
        Sink.take("before it is known", "early-XSECX-\u20ac");
        Vault.login("plain-user", Boolean.getBoolean("changed") ? null : "early-XSECX-\u20ac", 47_114_711);
        Vault.login("plain-user", arguments[0], 47_114_711);
        Sink.take("in a sentence", "no entry for early-XSECX-\u20ac today");
        Sink.take("getter and field", new Account());
        Sink.take("map", Collections.singletonMap("db.password", "key-XSECX"));
        Sink.take("visible map", Collections.singletonMap("db.user", "plain-map"));
        Sink.take("command", Arrays.asList("--token", "flag-XSECX", "plain-word"));
        Sink.take("pair", new Header("Authorization", "pair-XSECX"));
        Sink.take("environment", "got " + System.getenv("SHOP_API_KEY"));
        Sink.take("property", System.getProperty("shop.secret"));
        Sink.take("pem", "-----BEGIN PRIVATE KEY-----\nXSECX");
        Sink.take("jwt", new StringBuilder("eyJhbGciOiJub25lIn0.eyJXSECX."));
        Sink.take("url", java.net.URI.create("https://app:XSECX@example.org/"));
        Sink.take("bytes", "{\"password\": \"XSECX\"}".getBytes());
        Sink.take("past the limit", String.join("", Collections.nCopies(500, ".")) + "early-XSECX-\u20ac");
        Sink.take("key", new SecretKeySpec("XSECX".getBytes(), "AES"));
        Sink.take("added", new Payment());
        Vault.setPassphrase("setter-XSECX".toCharArray());
        Vault.put("api_key", "put-XSECX");
        Vault.get("client.secret");
        Vault.issueSessionToken("plain-owner");
        try {
            Vault.refuse();
        } catch (IllegalStateException expected) {
            return;
        }
    }

    static final class Vault {
        private static final Map<String, String> STORE = new HashMap<>();

        static void login(String user, String dbPassword, int pin) {}

        static void setPassphrase(char[] value) {}

        static void put(String key, String value) {
            STORE.put(key, value);
        }

        static String get(String key) {
            return STORE.getOrDefault(key, "get-XSECX");
        }

        static String issueSessionToken(String owner) {
            return "result-XSECX";
        }

        static void refuse() {
            throw new IllegalStateException("wrong: result-XSECX");
        }
    }

    static final class Account {
        public final String accessToken = new String("field-XSECX");
        public final int passwordLength = "plain".length();
        private final String hidden = new String("getter-XSECX");
        private final String address = new String("host/getter-XSECX");

        public String getAddress() {
            return address;
        }

        public String getPassword() {
            return hidden;
        }
    }

    static final class Header {
        public final String name;
        public final String value;

        Header(String name, String value) {
            this.name = name;
            this.value = value;
        }
    }

    static final class Payment {
        public final String iban = new String("word-XSECX");
        public final Card card = new Card();
    }

    static final class Card {
        public final String digits = new String("type-XSECX");
    }
}
