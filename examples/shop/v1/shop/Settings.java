package shop;

public final class Settings {
    public String currency() {
        return "EUR";
    }
}
