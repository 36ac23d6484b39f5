/** Delegation, and exceptions before, inside and after the super call. */
public class Constructors {
    static class Base {
        Base(Object argument) {
            if (argument == null) throw new IllegalArgumentException();
        }
    }

    static class Derived extends Base {
        Derived() { this(1); }

        Derived(int divisor) {
            super(6 / divisor == 2 ? null : new StringBuilder());
            if (divisor < 0) throw new IllegalStateException();
        }
    }

    public static void main(String[] arguments) {
        new Derived();
        //> 1 enter <init> new null
        //> 1 delegating
        //> 2 enter <init> new null 1
        //> 2 delegating
        //> 3 enter <init> new null StringBuilder
        //> 3 constructed Derived
        //> 3 return#0
        //> 2 constructed Derived
        //> 2 return#0
        //> 1 constructed Derived
        //> 1 return#0
        for (int divisor : new int[] {0, -1, 3}) {
            try {
                new Derived(divisor);
            } catch (RuntimeException expected) {
                System.out.println(expected);
            }
        }
        //> 1 enter <init> new null 0
        //> 1 threw ArithmeticException

        //> 1 enter <init> new null -1
        //> 1 delegating
        //> 2 enter <init> new null StringBuilder
        //> 2 constructed Derived
        //> 2 return#0
        //> 1 constructed Derived
        //> 1 threw IllegalStateException

        // No handler may cover the super call, so this entry has no exit.
        //> 1 enter <init> new null 3
        //> 1 delegating
        //> 2 enter <init> new null null
        //> 2 constructed Derived
        //> 2 threw IllegalArgumentException
    }
}
