public class Mid {
    public static void mid(int x, int y, int z) {
        int m = z;
        if (y < z) {
            if (x < y) {
                m = y;
            } else if (x < z) {
                // The fault: this should be x. The lines are numbered as in the paper.
                m = y;
            }
        } else {
            if (x > y) {
                m = y;
            } else if (x > z) {
                m = x;
            }
        }
        System.out.println("middle number is " + m);
    }

    public static void main(String[] arguments) {
        mid(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]));
    }
}
