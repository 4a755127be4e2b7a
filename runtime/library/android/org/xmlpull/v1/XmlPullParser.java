package org.xmlpull.v1;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;

/** Reads XML as events that the caller asks for. */
public interface XmlPullParser {
    String NO_NAMESPACE = "";
    int START_DOCUMENT = 0;
    int END_DOCUMENT = 1;
    int START_TAG = 2;
    int END_TAG = 3;
    int TEXT = 4;
    String[] TYPES = {"START_DOCUMENT", "END_DOCUMENT", "START_TAG", "END_TAG", "TEXT", "CDSECT", "ENTITY_REF",
        "IGNORABLE_WHITESPACE", "PROCESSING_INSTRUCTION", "COMMENT", "DOCDECL"};
    String FEATURE_PROCESS_DOCDECL = "http://xmlpull.org/v1/doc/features.html#process-docdecl";
    String FEATURE_PROCESS_NAMESPACES = "http://xmlpull.org/v1/doc/features.html#process-namespaces";

    void setFeature(String name, boolean state) throws XmlPullParserException;
    boolean getFeature(String name);
    void setInput(Reader in) throws XmlPullParserException;
    void setInput(InputStream in, String encoding) throws XmlPullParserException;
    void defineEntityReplacementText(String name, String text) throws XmlPullParserException;

    int next() throws XmlPullParserException, IOException;
    int nextTag() throws XmlPullParserException, IOException;
    String nextText() throws XmlPullParserException, IOException;
    void require(int type, String namespace, String name) throws XmlPullParserException, IOException;

    int getEventType() throws XmlPullParserException;
    int getDepth();
    int getLineNumber();
    int getColumnNumber();
    String getPositionDescription();
    String getText();
    boolean isWhitespace() throws XmlPullParserException;
    String getName();
    String getPrefix();
    String getNamespace();
    String getNamespace(String prefix);
    boolean isEmptyElementTag() throws XmlPullParserException;

    int getAttributeCount();
    String getAttributeName(int index);
    String getAttributePrefix(int index);
    String getAttributeNamespace(int index);
    String getAttributeValue(int index);
    String getAttributeValue(String namespace, String name);
}
