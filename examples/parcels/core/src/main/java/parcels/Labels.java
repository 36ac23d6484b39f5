package parcels;

import org.json.JSONObject;
import org.json.XML;

public final class Labels {
    private Labels() {}

    public static String address(String xml) {
        JSONObject parcel = XML.toJSONObject(xml).getJSONObject("parcel");
        return parcel.get("zip") + " " + parcel.getString("city");
    }
}
