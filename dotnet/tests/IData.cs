// A stand-in for the interface that all of SysML2.NET's objects have. That package cannot be restored here.

namespace SysML2.NET.Common;

public interface IData
{
    Guid Id { get; }
}
