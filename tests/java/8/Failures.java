import java.io.File;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Prints the message of each failure in a file of JUnit XML. */
public final class Failures {
    private Failures() {}

    public static void main(String[] arguments) throws Exception {
        NodeList failures = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new File(arguments[0])).getElementsByTagName("failure");
        for (int i = 0; i < failures.getLength(); i++) {
            System.out.println(((Element) failures.item(i)).getAttribute("message"));
        }
    }
}
