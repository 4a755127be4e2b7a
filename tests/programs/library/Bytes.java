import java.io.*;
import java.net.URI;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Properties;

/** Streams over memory, buffers, charsets and URIs. */
public class Bytes {
    public static void main(String[] args) throws Exception {
        ByteArrayOutputStream memory = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(memory))) {
            out.writeInt(-2);
            out.writeDouble(1.5);
            out.writeUTF("h\u00e9\0");
        }
        DataInputStream in = new DataInputStream(new BufferedInputStream(new ByteArrayInputStream(memory.toByteArray())));
        System.out.println(in.readInt() + " " + in.readDouble() + " " + in.readUTF().length() + " " + in.read());
        BufferedReader lines = new BufferedReader(new InputStreamReader(new ByteArrayInputStream("a\r\nb\nc".getBytes())));
        System.out.println(lines.lines().toList());
        StreamTokenizer tokens = new StreamTokenizer(new StringReader("x 4.5"));
        System.out.println(tokens.nextToken() + tokens.sval + tokens.nextToken() + " " + tokens.nval);
        Properties properties = new Properties();
        properties.load(new StringReader("key = value\\u0021\n# note"));
        System.out.println(properties);
        PrintWriter writer = new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out)));
        writer.printf("%s%n", new File("a/b", "c.txt").getParentFile()).flush();
        System.out.println(new BufferedReader(new InputStreamReader(System.in)).readLine());

        ByteBuffer buffer = ByteBuffer.allocate(16).putShort((short) 1).putInt(2).order(ByteOrder.LITTLE_ENDIAN).putLong(3);
        System.out.println(buffer.flip() + " " + HexFormat.of().formatHex(buffer.array()) + " " + buffer.getInt(1));
        int[] words = new int[3];
        buffer.order(ByteOrder.BIG_ENDIAN).asIntBuffer().get(words);
        System.out.println(Arrays.toString(words) + " " + buffer.equals(buffer.duplicate()) + " " + buffer.hashCode());
        System.out.println(ByteBuffer.allocate(4).put(ByteBuffer.wrap(new byte[] {9, 8})).flip().slice(1, 1).get());

        for (String name : new String[] {"UTF-8", "UTF-16", "UTF-16LE", "UTF-32", "US-ASCII", "windows-1252", "GBK"}) {
            byte[] encoded = "a\u20ac\u4e2d".getBytes(name);
            System.out.println(Charset.forName(name) + " " + HexFormat.of().formatHex(encoded) + " " + new String(encoded, name).hashCode());
        }
        System.out.println(StandardCharsets.UTF_8.encode(CharBuffer.wrap("\u00e9")).remaining());
        try {
            StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(new byte[] {(byte) 0xc3}));
        } catch (CharacterCodingException e) {
            System.out.println(e);
        }

        String query = URLEncoder.encode("a b&c=\u00e9", StandardCharsets.UTF_8);
        System.out.println(query + " " + URLDecoder.decode(query, "UTF-8").length());
        URI uri = new URI("https://user@host.example:8443/a/b/../c?q=1%202#top").normalize();
        System.out.println(uri + " " + uri.getPort() + " " + uri.getQuery() + " " + uri.resolve("d"));
        URL url = uri.toURL();
        System.out.println(url.getHost() + " " + url.getFile());
    }
}
