package P {
    item def S;
    attribute a;
    port p;
    part o {
        attribute v {
            attribute w;
        }
    }

    action def A {
        action x;
        action y;
        first start;
        then x;
        then action z;
        then [1] y;
        if a then x;
        else y;
        first x then y;
        succession s first [1] x then n ::> y;
        succession g first x if a then y;
        first o.v if a then y;
        accept S;
        accept q : S via p;
        accept at a;
        accept when a;
        action ac accept r : S after a;
        send a;
        send a via p;
        send a to o;
        send a via p to o;
        send to o;
        action se send {
            in a;
        }

        send via p;
        assign a := 1;
        assign o.v := 1;
        assign o.v.w := 2;
        terminate;
        terminate x;
        if a {
            action i;
        } else if a { } else action j { }
        while a { } until a;
        loop { }
        for k : S in a { }
        fork f;
        merge m;
        perform x;
        perform action pa;
        then perform y;
    }

    state def M {
        entry;
        then s1;
        if a then s2;
        do action d;
        exit send a to o;
        state s1;
        accept S then s2;
        if a do assign a := 1 then s2;
        then s2;
        state s2 {
            entry x;
            do accept S;
        }

        action x;
        transition t first s1 accept q : S via p if a do x then s2 {
            attribute z;
        }

        transition first s1 then s2;
        transition first s2 do action then s1;
    }
}
