package K {
    class C {
        feature a;
        feature b {
            feature c;
        }

        member feature m;
        var feature v;
        const feature k;
        portion feature p;
        composite feature q;
        in i;
        connector a to b;
        connector x from [1] e ::> a to b.c;
        connector (a, b, v);
        binding a = b;
        binding bn of a = b;
        succession a then b;
        succession all s first a then b;
        flow b.c to b.c;
        flow f of C from a to b;
        succession flow sf from b.c to b.c;
        step st;
        expr ex { 1 }
        bool bo { true }
        inv false iv { true }
        feature ch chains b.c;
        feature one chains a;
        feature iv2 inverse of a featured by C, D;
        feature cj ~ a;
        feature all su;
        feature un unions a, b.c disjoint from b;
        feature val = 1;
        multiplicity mu [1..2];
    }

    class all D [1] :> C;
    class E ~ C;
    type T :> C;
    assoc A {
        end feature e1;
        end x [1] feature e2 : C;
        const end feature e3;
    }

    function F {
        in x;
    }

    function G {
        return r;
        x
    }

    predicate Pr;
    behavior B;
    metaclass M {
        feature m;
    }

    feature x;
    feature y {
        @M {
            m = 1;
        }
    }

    #M feature z;
    #M feature z2;
    namespace N {
        multiplicity mm subsets C::mu;
    }

    specialization s subtype D :> C {
        /* c */
        class Inner;
    }

    subclassifier D :> C;
    typing x : C;
    subset C::b.c :> C::b.c;
    redefinition x :>> y;
    conjugate E ~ C;
    disjoint D from E;
    inverse x of y;
    featuring x by C;
    feature bx = x.{ in z; z };
}
