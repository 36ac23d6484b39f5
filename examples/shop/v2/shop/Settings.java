package shop;

public final class Settings {
    public String currency() {
        // The fault: a setting came along from another deployment.
        return "USD";
    }
}
