import java.lang.annotation.ElementType;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;

/** Code with type annotations and generic locals, whose tables hold offsets. */
public class Annotated {
    @Target(ElementType.TYPE_USE)
    @interface Tag {
        String[] value() default {};
    }

    static Object run(Object input) {
        List<@Tag({"a", "b"}) String> list = new @Tag ArrayList<>();
        try {
            if (input.toString() instanceof @Tag String) list.add((@Tag String) input);
        } catch (@Tag ClassCastException expected) {
            return null;
        }
        return list;
    }
}
