// Copy this file into an application that uses SysML2.NET, and register SysmlioDeSerializer as its IDeSerializer.

#nullable enable

using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.Extensions.Logging;
using SysML2.NET.Serializer.Json;

// This is for SysML2.NET 0.20. Later versions return IIdentified.
using Data = SysML2.NET.Common.IData;

namespace Sysmlio;

/// <summary>
/// Reads elements with sysmlio, and leaves API records and all other methods to SysML2.NET's own reader. It logs what
/// sysmlio repaired or did not understand.
/// </summary>
public sealed class SysmlioDeSerializer(ILoggerFactory? loggers = null) : DeSerializer(loggers), IDeSerializer
{
    private static readonly Bridge<Data> Bridge = new(typeof(Data).Assembly, "SysML2.NET.Core.DTO");
    private static readonly Action<ILogger, Finding, Exception?> LogFinding =
        LoggerMessage.Define<Finding>(LogLevel.Warning, default, "{Finding}");

    private readonly ILogger? logger = loggers?.CreateLogger<SysmlioDeSerializer>();

    private Action<Finding>? Warn => logger is null ? null : finding => LogFinding(logger, finding, null);

    IEnumerable<Data> IDeSerializer.DeSerialize(
        Stream stream, SerializationModeKind mode, SerializationTargetKind target, bool derived) =>
        Bridge.Read(stream, derived, records => DeSerialize(records, mode, target, derived), Warn);

    Task<IEnumerable<Data>> IDeSerializer.DeSerializeAsync(
        Stream stream,
        SerializationModeKind mode,
        SerializationTargetKind target,
        bool derived,
        CancellationToken token) =>
        Bridge.ReadAsync(
            stream, derived, records => DeSerializeAsync(records, mode, target, derived, token), Warn, token);
}
