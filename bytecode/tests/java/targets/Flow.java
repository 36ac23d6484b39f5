import java.util.function.IntSupplier;

/** Loops, switches, handlers, lambdas and marked calls. */
public class Flow {
    static int total;

    static {
        for (int i = 0; i < 3; i++) total += i;
    }
    //> 1 enter <clinit>
    //> 1 return#0

    static int startsWithLoop(int value) {
        while (value > 0) value -= 2;
        return value;
    }

    static int switches(int value) {
        switch (value) {
            case 1: return 10;
            case 2: return 20;
            case 3: return 30;
            default: break;
        }
        switch (marked(value)) {
            case -1000: return 40;
            case 1000: return 50;
            default: return 60;
        }
    }

    static int divide(int divisor) {
        try {
            return 6 / divisor;
        } finally {
            total++;
        }
    }

    static int recover() {
        try {
            return divide(0);
        } catch (ArithmeticException expected) {
            return -1;
        }
    }

    /** Its frames hold an uninitialised object, made by the method's first instruction. */
    static Object branchesInsideNew(boolean first) { return new StringBuilder(first ? "a" : "b"); }

    static int marked(int value) { return value; }

    public static void main(String[] arguments) {
        System.out.println(startsWithLoop(5));
        //> 1 enter startsWithLoop 5
        //> 1 return#0 -1
        System.out.println(switches(3) + switches(1000));
        //> 1 enter switches 3
        //> 1 return#2 30
        //> 1 enter switches 1000
        //> 1 calling Static Flow.marked:25
        //> 2 enter marked 1000
        //> 2 return#0 1000
        //> 1 return#4 50
        System.out.println(divide(2) + recover() + total);
        //> 1 enter divide 2
        //> 1 return#0 3
        //> 1 enter recover
        //> 2 enter divide 0
        //> 2 threw ArithmeticException
        //> 1 return#1 -1
        System.out.println(branchesInsideNew(false));
        //> 1 enter branchesInsideNew 0
        //> 1 return#0 StringBuilder
        int captured = marked(7);
        //> 0 calling Static Flow.marked:75
        //> 1 enter marked 7
        //> 1 return#0 7
        IntSupplier lambda = () -> captured + 1;
        System.out.println(lambda.getAsInt());
        //> 1 enter lambda$main$0 7
        //> 1 return#0 8
    }
}
