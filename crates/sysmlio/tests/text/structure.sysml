package P {
    port def PD {
        out item o;
        in item i;
    }

    metadata def M {
        attribute m;
    }

    part def D {
        port p : PD;
        port q : ~PD;
        part n {
            port p : PD;
        }

        event occurrence ev;
    }

    part sys {
        part a : D;
        part b : D;
        connect a to b;
        connect (a, b, a.n);
        connection c connect [1] x ::> a.p to b.q;
        interface a.p to b.q;
        flow a.p.o to b.q.o;
        flow f of D [1] from a.p to b.p;
        message of z : D;
        message m of D from a.ev to b.ev;
        message mm;
        bind a = b;
        allocate a to b;
        then part t;
        then [1] part t2;
        attribute att;
        ref r;
        ref u;
        ref part rp;
        in part ip;
        item it;
        port po;
        occurrence oc;
        enum en;
        #M xx;
        attribute at2 : D;
        attribute at3 :> att;
        attribute at4 :>> p;
        part sub :> a;
        individual ind;
        snapshot sn;
        timeslice part ts;
        event a.ev;
        view vw;
        constant attribute ca;
        derived attribute da;
        @M {
            m = 1;
        }

        metadata md : M about a, b;
        satisfy R by a;
        not satisfy R by a.n;
        satisfy requirement rr;
        assert constraint { true }
        exhibit state es;
        include use case iu;
    }

    connection def CD {
        end e1 : D;
        end [1] part e2 : D;
        end x [0..1] ref e3 : D;
        end #M e4;
        end port e5;
        end attribute e6;
        end item e7 [1];
    }

    interface def ID {
        end port e1 : PD;
        end port e2 : PD;
        end ref e3;
    }

    individual part def IP;
    individual def ID2;
    #M def XD;
    variation part def V {
        variant part v1;
        variant sys;
        variant attribute v2;
    }

    variation attribute va {
        variant attribute v;
    }

    enum def E {
        enum a;
        enum b;
        enum = 1;
        #M enum c;
        doc /* x */
    }

    requirement def <r1> RD {
        subject s;
        actor ac;
        stakeholder sh;
        require constraint { true }
        assume R;
        frame concern co;
    }

    requirement def RD2 {
        attribute x;
    }

    requirement def RD3 {
        actor ac;
    }

    requirement R : RD;
    concern def CoD;
    viewpoint def VpD;
    case def CaD;
    case ca;
    use case uc {
        actor x;
    }

    verification def VD {
        objective {
            verify R;
            verify requirement r2;
        }

        return x;
    }

    analysis an {
        subject s;
    }

    calc def C;
    calc cu { 1 }
    constraint def CoD2;
    constraint cou;
    view v {
        expose sys::**;
        expose P::*[@M];
        filter @M;
        render rendering rr;
    }

    private import sys::*[@M][@M];
    public import all sys::a::**;
    alias <s> al for sys {
        /* c */
    }

    #M dependency dd from sys to v, R {
        doc /* d */
    }

    comment co about sys locale "x" /*
     * a
     * b
     *  c 
     */
    /* * x **/
    /* */
    /* */
    rep language "l" /* z  */
    standard library package LP;
    part top : D;
    attribute topa;
}
