package org.xmlpull.v1;

import java.util.HashMap;
import java.util.Map;

public class XmlPullParserFactory {
    private final Map<String, Boolean> features = new HashMap<>();

    protected XmlPullParserFactory() {}

    public static XmlPullParserFactory newInstance() throws XmlPullParserException {
        return new XmlPullParserFactory();
    }

    public void setFeature(String name, boolean state) throws XmlPullParserException { features.put(name, state); }
    public boolean getFeature(String name) { return features.getOrDefault(name, false); }
    public void setNamespaceAware(boolean state) { features.put(XmlPullParser.FEATURE_PROCESS_NAMESPACES, state); }
    public boolean isNamespaceAware() { return getFeature(XmlPullParser.FEATURE_PROCESS_NAMESPACES); }

    public XmlPullParser newPullParser() throws XmlPullParserException {
        XmlPullParser parser = new TextParser();
        for (var feature : features.entrySet()) parser.setFeature(feature.getKey(), feature.getValue());
        return parser;
    }
}
