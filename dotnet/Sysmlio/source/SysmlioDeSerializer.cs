// Copy this file into an application that uses SysML2.NET, and register SysmlioDeSerializer as its IDeSerializer.

using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using SysML2.NET.Serializer.Json;

// This is for SysML2.NET 0.20. Later versions return IIdentified.
using Data = SysML2.NET.Common.IData;

namespace Sysmlio;

/// <summary>
/// Reads elements with sysmlio, and leaves API records and all other methods to SysML2.NET's own reader.
/// </summary>
public sealed class SysmlioDeSerializer : DeSerializer, IDeSerializer
{
    private static readonly Bridge<Data> Bridge = new(typeof(Data).Assembly, "SysML2.NET.Core.DTO");

    IEnumerable<Data> IDeSerializer.DeSerialize(
        Stream stream, SerializationModeKind mode, SerializationTargetKind target, bool derived) =>
        Bridge.Read(stream, derived, records => DeSerialize(records, mode, target, derived));

    Task<IEnumerable<Data>> IDeSerializer.DeSerializeAsync(
        Stream stream,
        SerializationModeKind mode,
        SerializationTargetKind target,
        bool derived,
        CancellationToken token) =>
        Bridge.ReadAsync(stream, derived, records => DeSerializeAsync(records, mode, target, derived, token), token);
}
