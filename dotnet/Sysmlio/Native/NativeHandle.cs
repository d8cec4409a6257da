using Microsoft.Win32.SafeHandles;

namespace Sysmlio.Native;

/// <summary>A loader, a stream, a model or an encoder in the native library.</summary>
internal sealed class NativeHandle : SafeHandleZeroOrMinusOneIsInvalid
{
    private long reportedBytes;

    public NativeHandle()
        : base(ownsHandle: true)
    {
    }

    /// <summary>
    /// Tells the garbage collector of memory that it cannot see, so that a forgotten model goes in time.
    /// </summary>
    public void ReportMemory(long bytes)
    {
        GC.AddMemoryPressure(bytes);
        reportedBytes = bytes;
    }

    protected override bool ReleaseHandle()
    {
        if (reportedBytes > 0)
        {
            GC.RemoveMemoryPressure(reportedBytes);
        }

        return Library.sysmlio_free(handle) == Status.Succeeded;
    }
}
