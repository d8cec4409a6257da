// Times the package beside System.Text.Json, on the JSON array whose gzipped file is the argument. The jobs take turns,
// so that all meet the same noise, and each starts with the garbage of the last one collected.

using System.Diagnostics;
using System.IO.Compression;
using System.Text.Json;
using SysML2.NET.Common;
using Sysmlio;
using Tests;

const int WarmUpRounds = 3;
const int Rounds = 11;

using var unzipped = new MemoryStream();
using (var zipped = new GZipStream(File.OpenRead(args[0]), CompressionMode.Decompress))
{
    zipped.CopyTo(unzipped);
}

var json = unzipped.ToArray();
var path = Path.GetTempFileName();
File.WriteAllBytes(path, json);
var bridge = new Bridge<IData>(typeof(IData).Assembly, "SysML2.NET.Core.DTO");
Model? loaded = null;

// Each job gives a count of elements, and what must be disposed of when it has been timed.
static (int, IDisposable) Counted<T>(T result, Func<T, int> count)
    where T : IDisposable => (count(result), result);

static int ReadNames(Model model)
{
    var count = 0;
    foreach (var element in model)
    {
        GC.KeepAlive(element.DeclaredName);
        count++;
    }

    return count;
}

(string Name, Func<(int Count, IDisposable? Result)> Run)[] jobs =
[
    ("`JsonDocument.Parse`", () => Counted(JsonDocument.Parse(json), parsed => parsed.RootElement.GetArrayLength())),
    ("`Model.Load`, from a file", () => Counted(Model.Load(path), model => model.Count)),
    // The next job reads this one's model, and so pays for making each element's handle.
    ("`Model.Load`", () => ((loaded = Model.Load(json)).Count, null)),
    ("`DeclaredName` of every element", () => Counted(loaded!, ReadNames)),
    ("`Model.Load` and the bridge", () => Counted(Model.Load(json), model => model.ToObjects(bridge).Count)),
    ("`JsonSerializer`, into the same classes", () => (SystemTextJsonReader.Read(json).Count, null)),
];
var samples = Array.ConvertAll(jobs, _ => new List<Sample>());
for (var round = 0; round < WarmUpRounds + Rounds; round++)
{
    foreach (var (job, samplesOfJob) in jobs.Zip(samples))
    {
        samplesOfJob.Add(Sample.Of(job.Run));
    }
}

File.Delete(path);
var elementCount = samples.SelectMany(ofJob => ofJob).Select(sample => sample.Count).Distinct().Single();
var medians = Array.ConvertAll(
    samples, ofJob => ofJob.Skip(WarmUpRounds).OrderBy(sample => sample.Milliseconds).ElementAt(Rounds / 2));
Console.WriteLine(
    $".NET {Environment.Version}, {json.Length / 1e6:F1} MB, {elementCount:N0} elements, medians of {Rounds} rounds\n");
Console.WriteLine("| Job | ms | First time, ms | Managed MB allocated |\n|---|--:|--:|--:|");
foreach (var (job, median, all) in jobs.Zip(medians, samples))
{
    Console.WriteLine($"| {job.Name} | {median.Milliseconds:F0} | {all[0].Milliseconds:F0} | {median.Megabytes:F2} |");
}

var (parse, load, names, bridged, serializer) = (medians[0], medians[2], medians[3], medians[4], medians[5]);
var mostMegabytes = samples[1..3].SelectMany(ofJob => ofJob).Max(sample => sample.Megabytes);
(string Target, double Measured, Func<double, bool> IsMet)[] targets =
[
    ("JsonDocument.Parse ÷ Model.Load, at least 4", parse.Milliseconds / load.Milliseconds, ratio => ratio >= 4),
    ("Managed MB of any load, under 1", mostMegabytes, megabytes => megabytes < 1),
    ("Every DeclaredName ÷ Model.Load, at most 1", names.Milliseconds / load.Milliseconds, ratio => ratio <= 1),
    ("JsonSerializer ÷ bridge, at least 1.5", serializer.Milliseconds / bridged.Milliseconds, ratio => ratio >= 1.5),
];
Console.WriteLine();
foreach (var (target, measured, isMet) in targets)
{
    Console.WriteLine($"{target}: {measured:F2}, {(isMet(measured) ? "met" : "missed")}");
}

internal sealed record Sample(double Milliseconds, double Megabytes, int Count)
{
    public static Sample Of(Func<(int Count, IDisposable? Result)> job)
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        var bytesBefore = GC.GetTotalAllocatedBytes(precise: true);
        var start = Stopwatch.GetTimestamp();
        var (count, result) = job();
        var elapsed = Stopwatch.GetElapsedTime(start);
        var bytes = GC.GetTotalAllocatedBytes(precise: true) - bytesBefore;
        result?.Dispose();
        return new Sample(elapsed.TotalMilliseconds, bytes / 1e6, count);
    }
}
