package java.util.prefs;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.Map;
import sun.nio.fs.PlainFiles;

/** The natives. */
final class FileSystemPreferencesPatch {
    private static Map<Integer, FileChannel> lockedFiles;
    private static int locksMade;

    private static int chmod(String path, int mode) { return PlainFiles.setMode(new File(path), mode) ? 0 : 13; }

    /** Gives a number for the lock, or else 0 and the error. */
    private static int[] lockFile0(String path, int mode, boolean isShared) {
        int busy = 11, denied = 13;
        try {
            FileChannel channel = new RandomAccessFile(path, isShared ? "r" : "rw").getChannel();
            if (channel.tryLock(0, Long.MAX_VALUE, isShared) == null) {
                channel.close();
                return new int[] {0, busy};
            }
            synchronized (FileSystemPreferences.class) {
                if (lockedFiles == null) lockedFiles = new HashMap<>();
                lockedFiles.put(++locksMade, channel);
                return new int[] {locksMade, 0};
            }
        } catch (IOException failure) {
            return new int[] {0, denied};
        }
    }

    private static int unlockFile0(int lock) throws IOException {
        synchronized (FileSystemPreferences.class) {
            lockedFiles.remove(lock).close();
            return 0;
        }
    }
}
