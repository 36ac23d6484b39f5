import java.util.function.ToIntBiFunction;

/**
 * Usage: Crowd CLASSES. Calls the copies of {@code Member00000}, which differ only in their number. The property
 * {@code change} moves every result, and is the exit status.
 */
public final class Crowd {
    static final int CHANGE = Integer.getInteger("change", 0);

    private Crowd() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        for (int number = 0; number < Integer.parseInt(arguments[0]); number++) {
            @SuppressWarnings("unchecked")
            ToIntBiFunction<Integer, String> member = (ToIntBiFunction<Integer, String>)
                    Class.forName(String.format("Member%05d", number)).getDeclaredConstructor().newInstance();
            for (int call = 0; call < 12; call++) {
                member.applyAsInt(call * 37 % 101, "item " + call);
            }
        }
        System.exit(CHANGE);
    }
}

final class Member00000 implements ToIntBiFunction<Integer, String> {
    @Override
    public int applyAsInt(Integer units, String name) {
        return Crowd.CHANGE == 0 ? 3 * units + name.length() : -units;
    }
}
