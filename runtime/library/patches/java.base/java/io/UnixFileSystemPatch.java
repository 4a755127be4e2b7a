package java.io;

import sun.nio.fs.PlainFiles;

/** The natives, or the methods around them where their names differ between releases. */
final class UnixFileSystemPatch {
    private String canonicalize0(String path) throws IOException { return PlainFiles.canonical(path); }
    private int getBooleanAttributes0(File file) { return PlainFiles.kind(file); }
    private boolean delete0(File file) { return PlainFiles.delete(file); }
    private boolean rename0(File from, File to) { return PlainFiles.rename(from, to); }
    private long getNameMax0(String folder) { return 255; }
    public String[] list(File folder) { return PlainFiles.list(folder); }
    public boolean checkAccess(File file, int use) { return PlainFiles.allows(file, use); }
    public boolean createDirectory(File folder) { return PlainFiles.makeFolder(folder); }
    public boolean createFileExclusively(String path) throws IOException { return PlainFiles.create(path); }
    public long getLastModifiedTime(File file) { return PlainFiles.modified(file); }
    public boolean setLastModifiedTime(File file, long millis) { return PlainFiles.setModified(file, millis); }
    public long getLength(File file) { return PlainFiles.length(file); }
    public long getSpace(File file, int which) { return PlainFiles.space(file, which); }
    public boolean setReadOnly(File file) { return PlainFiles.permit(file, FileSystem.ACCESS_WRITE, false, false); }

    public boolean setPermission(File file, int use, boolean isAllowed, boolean isForOwner) {
        return PlainFiles.permit(file, use, isAllowed, isForOwner);
    }
}
