/** Every kind of argument and result. */
public class Values {
    static long all(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, int[] array) {
        return j + i;
    }

    float half(float value) { return value / 2; }

    double twice(double value) { return value * 2; }

    static String sign(int value) {
        if (value < 0) return "negative";
        return value == 0 ? null : "positive";
    }

    static int overwrite(int value) {
        value = 9;
        return value;
    }

    static void nothing() {}

    static int unrecorded(int value) { return value; }

    public static void main(String[] arguments) {
        System.out.println(all(true, (byte) -2, 'a', (short) 4, 5, 6L, 7f, 8d, "nine", new int[0]));
        //> 1 enter all 1 -2 97 4 5 6L 7.0F 8.0D 'nine' int[]
        //> 1 return#0 11L
        Values values = new Values();
        //> 1 enter <init> new null
        //> 1 constructed Values
        //> 1 return#0
        System.out.println(values.half(3) + values.twice(4));
        //> 1 enter half Values 3.0F
        //> 1 return#0 1.5F
        //> 1 enter twice Values 4.0D
        //> 1 return#0 8.0D
        System.out.println(sign(-1) + sign(0));
        //> 1 enter sign -1
        //> 1 return#0 'negative'
        //> 1 enter sign 0
        //> 1 return#1 null
        System.out.println(overwrite(1) + unrecorded(2));
        //> 1 enter overwrite 1
        //> 1 return#0 9
        nothing();
        //> 1 enter nothing
        //> 1 return#0
    }
}
